"""What each example does as a script: print the finding for `buggy`, then check that `fixed` is clean and right."""

import aivemu

DEFAULT_DEVICE = {"cores": 4, "soc": "950"}


def show(run, buggy, fixed, **device):
    with aivemu.Device(**DEFAULT_DEVICE | device):
        try:
            run(buggy)
        except aivemu.KernelError as error:
            print(error)
        else:
            raise SystemExit("the bug was not found")
        run(fixed)
        print("\nThe corrected twin is clean, and its result is right.")
