"""The static site: the server's own routes and pages, with Python running in the browser.

`writing.py` and `runtime.py` build it. `packing.py` runs under Pyodide while they do. `boot.py`, `bridge.py` and
`runner.py` run in the visitor's browser, beside the scripts in `page/`.
"""
