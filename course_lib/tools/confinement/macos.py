"""The profile for `sandbox-exec` on macOS. In a profile, the last rule that matches decides."""

from course_lib.tools.confinement.policy import Policy

_PROFILE = """\
(version 1)
(allow default)
(deny file-read-data file-write* network* signal appleevent-send lsopen job-creation)
(allow signal (target same-sandbox))
(allow file-read-data (literal "/") (literal "/dev/dtracehelper") (subpath "/dev/fd") {readable})
(allow file-read-data file-write* (literal "/dev/null") (subpath "/dev/fd") {writable})
(allow network* {writable})
"""


def command(policy: Policy) -> list[str]:
    """What goes before the program. Paths are parameters, so that none needs to be quoted."""
    parameters: list[str] = []
    filters = {}
    for kind, paths in {"readable": policy.readable, "writable": policy.writable}.items():
        named = {f"{kind}{number}": path for number, path in enumerate(paths)}
        filters[kind] = " ".join(f'(subpath (param "{name}"))' for name in named)
        for name, path in named.items():
            parameters += ["-D", f"{name}={path}"]
    return ["/usr/bin/sandbox-exec", *parameters, "-p", _PROFILE.format(**filters)]
