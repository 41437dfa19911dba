"""A naive model of the machine's order: a graph of instructions, its transitive closure, and sets of bytes.

It shares nothing with the checker: no clocks, no intervals, and nothing is ever forgotten.
"""

from collections import defaultdict
from dataclasses import dataclass, field

PIPES = ("S", "V", "MTE2", "MTE3")


class Node:
    def __init__(self, *predecessors):
        self.after = set(predecessors).union(*(node.after for node in predecessors))


@dataclass
class Operation:
    """`accesses` are (memory, kind, bytes). A kind is read, write, poll, publish, or the name of an atomic."""

    core: int
    pipe: str
    line: int
    accesses: list
    node: Node = None
    flag_behind: Node = None
    compiler_waits: list = field(default_factory=list)


def conflicting_memories(first, second):
    memories = set()
    same_core = first.core == second.core
    for memory, kind, octets in first.accesses:
        for other_memory, other_kind, other_octets in second.accesses:
            if memory != other_memory or not octets & other_octets or (memory == "UB" and not same_core):
                continue
            kinds = {kind, other_kind}
            harmless = kinds <= {"read", "poll"} or kinds == {"poll", "publish"}
            harmless |= kinds == {"publish"} and not same_core
            harmless |= kind == other_kind and kind.startswith("atomic")
            if not harmless:
                memories.add(memory)
    return memories


class Model:
    def __init__(self, soc, auto_sync):
        self.auto_sync = auto_sync
        self.vector_in_order = auto_sync or soc == "950"
        self.operations = []
        self.races = set()
        self._work = defaultdict(list)
        self._waits = defaultdict(list)

    def _holding(self, core, pipe):
        """S issues every instruction, so its waits hold all pipes."""
        return self._waits[core, pipe] + self._waits[core, "S"]

    def release(self, core, *pipes):
        return Node(*(node for pipe in pipes for node in self._work[core, pipe] + self._holding(core, pipe)))

    def wait(self, core, pipe, *nodes):
        self._waits[core, pipe] += nodes

    def drain(self, core):
        node = self.release(core, *PIPES)
        self.wait(core, "S", node)
        return node

    def races_of(self, new):
        """Place an operation in the graph, without issuing it, and return its races as (kind, lines)."""
        rivals = [(old, memories) for old in self.operations if (memories := conflicting_memories(old, new))]
        rivals = [(old, memories) for old, memories in rivals if (old.core, old.pipe, new.pipe) != (new.core, "S", "S")]
        new.compiler_waits = [
            old.flag_behind
            for old, memories in rivals
            if self.auto_sync and "UB" in memories and "S" in (old.pipe, new.pipe)
        ]
        in_order = self._work[new.core, "V"] if new.pipe == "V" and self.vector_in_order else []
        new.node = Node(*self._holding(new.core, new.pipe), *in_order, *new.compiler_waits)
        return {
            ("pipe-race" if old.core == new.core else "gm-race", frozenset((old.line, new.line)))
            for old, _ in rivals
            if old.node not in new.node.after
        }

    def issue(self, new):
        self.races |= self.races_of(new)
        self.operations.append(new)
        self.wait(new.core, new.pipe, *new.compiler_waits)
        self._work[new.core, new.pipe].append(new.node)
        new.flag_behind = self.release(new.core, new.pipe)
        if new.pipe == "S" and all(kind == "read" for _, kind, _ in new.accesses):
            self.wait(new.core, "S", new.node)
