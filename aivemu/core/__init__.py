"""One vector core: its process, UB and pipes, and the path that every instruction takes."""
