"""One worker process. It reads a function and then its tasks, all pickled, and ends when its caller does."""

import os
import pickle
import sys
from contextlib import suppress


def serve() -> None:
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # a stray print must not land among the answers
        work, answer = pickle.load(sys.stdin.buffer), None
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            answer = work(pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    serve()
