"""Jobs for Explore's workers, which can import only from a module."""


def evaluate(code, report):
    return eval(code)
