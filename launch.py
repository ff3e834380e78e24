"""The `logitlab` command."""

import importlib
import sys
from pathlib import Path


def main() -> None:
    if sys.argv[1:2] == ["score"]:
        # Installed, this file is logitlab.launch; in a clone it is a script beside core.
        importlib.import_module(f"{__package__ or ''}.core.command.score".lstrip(".")).score(sys.argv[2:])
        return
    sys.path.insert(0, str(Path(__file__).parent))  # as Streamlit does for the app
    from ui.launcher.options import parse

    arguments, flags = parse(sys.argv[1:])
    from ui.launcher.serve import serve  # slow to import, so --help and mistakes come first

    serve(arguments, flags)


if __name__ == "__main__":
    main()
