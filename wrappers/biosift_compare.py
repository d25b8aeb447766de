"""Galaxy's biosift_compare tool."""

from biosift.frontends.galaxy import entry_point

if __name__ == "__main__":
    entry_point("compare")
