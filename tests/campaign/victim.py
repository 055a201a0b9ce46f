"""The real command, on pipes. Importing this warms up all that it will need."""

import os
import sys

import affray.cli.referee
import affray.web.server

affray.web.server.catalogue()


def run(args, stdin, stdout):
    sys.stdin = os.fdopen(stdin.fileno())
    sys.stdout = os.fdopen(stdout.fileno(), "w")
    sys.argv = ["affray", *args]
    affray.cli.main()
