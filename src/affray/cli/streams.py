"""The encodings of standard input and output."""

import codecs
import io
import sys

NATIVE_ENCODING = (sys.stdout and sys.stdout.encoding) or "utf-8"
"""What the system would write. A pager there may still expect it, so bars keep to what it holds."""


def set_up() -> None:
    """Pipes and files carry UTF-8. Windows would give them a code page, which cannot hold most names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if not isinstance(sys.stdin, io.TextIOWrapper):
        return
    if sys.stdin.isatty():
        sys.stdin.reconfigure(errors="replace")
        return
    code_page = sys.stdin.encoding

    def in_code_page(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeDecodeError)
        return error.object[error.start : error.end].decode(code_page, "replace"), error.end

    # Lines arrive one by one, and those that older programs pipe in are still in the code page.
    codecs.register_error("affray.code_page", in_code_page)
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="affray.code_page")
