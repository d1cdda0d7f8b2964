"""Who may see and do what. Pages, search, counts and the API all ask here, each time that they read."""

from judge.server.access.viewer import Viewer
from judge.server.access.visitor import Visitor
