"""A small web server, which hands one page and a few files to the browsers on this network.

`server` listens, and keeps within `limits`. For each caller, `exchange` reads one request and
writes one response, with h11. `site` decides what that response is, with Werkzeug. Those libraries
are slow to import, so only `content` may be imported before the host asks for a server.
"""
