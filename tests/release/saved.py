"""Comparing what a release saved with what is there now."""


def holds(now, then):
    """Everything that was saved is there, in its order. A later release may have added keys."""
    if isinstance(then, dict):
        kept = [key for key in now if key in then]
        return kept == list(then) and all(holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
