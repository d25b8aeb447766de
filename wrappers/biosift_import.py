"""Galaxy's biosift_import tool."""

from biosift.frontends.galaxy import entry_point

if __name__ == "__main__":
    entry_point("import")
