"""What the inspector says, among a scene's settings, of the project that the scene is in."""

from diorama.runtime.tree.autoloads import autoload_nodes, fitting_autoloads
from diorama.runtime.tree.scene_tree import SceneTree


def project_summary(tree: SceneTree) -> str:
    """Says what a scene gets from its project, and what it replaces with its own."""
    project = tree.scope.project_file
    assert project
    running = [it.name for it in autoload_nodes(tree)]  # only a game's tree has any
    own_nodes, own_actions = {it.name for it in tree.root.children} - set(running), tree.scope.own_actions
    lists = {
        "Autoloads in Play": running or [it.name for it in fitting_autoloads(tree)],
        "Autoloads that this scene replaces with its own node": [
            it.name for it in project.autoloads if it.name in own_nodes
        ],
        "Actions from the project": [it for it in project.values["input"] if it not in own_actions],
        "Actions that this scene overrides": [it for it in project.values["input"] if it in own_actions],
    }
    lines = [f"{label}: {', '.join(names)}." for label, names in lists.items() if names]
    return "\n".join([f"Part of {project.name or project.folder.name}. See File > Project Settings.", *lines])
