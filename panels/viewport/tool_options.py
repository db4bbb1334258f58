"""The settings of the join and probe tools, each on the viewport's bar while its tool is in use."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar

from diorama.editor.session import Session
from diorama.editor.tools.physics.joint_tool import JOINT_NAMES, JoinTool
from diorama.editor.tools.physics.raycast_probe import ProbeTool
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.number_edit import NumberEdit
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.scene.fields.basic import Number

_RADIUS_HELP = "At 0 the probe is a ray, and above that a ball."
_RADII = {
    3: Number(0.0, _RADIUS_HELP, unit="m", minimum=0, maximum=20, step=0.005),
    2: Number(0.0, _RADIUS_HELP, unit="px", minimum=0, maximum=2000, step=0.5),
}


def add_tool_options(bar: QToolBar, session: Session) -> None:
    join, probe = session.tools[JoinTool], session.tools[ProbeTool]
    assert isinstance(join, JoinTool) and isinstance(probe, ProbeTool)
    types = configured(ComboBox(), objectName="jointType", minimumWidth=140, focusPolicy=Qt.FocusPolicy.NoFocus)
    types.setToolTip("The type of joint to make")
    types.activated.connect(lambda _: setattr(join, "type", JointType(types.currentData())))
    types_action = bar.addWidget(types)
    radii = {}

    def set_radius(radius: float) -> None:
        probe.radius_metres = radius / session.edited_scene.metre
        refresh()

    for dimension, declared in _RADII.items():
        field = configured(NumberEdit(declared, "radius", unit=declared.unit), toolTip=declared.help)
        field.setFixedWidth(124)
        field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        field.entered.connect(set_radius)
        field.scrubbed.connect(set_radius)
        field.returnPressed.connect(field.clearFocus)
        radii[dimension] = (field, bar.addWidget(field))

    def refresh() -> None:
        tool = None if session.play else session.toolbox.tool
        scene = session.edited_scene
        offered = [it for it in JOINT_NAMES if it is not JointType.SPHERICAL or scene.tree.dimension == 3]
        if join.type not in offered:
            join.type = offered[0]
        types.clear()
        for kind in offered:
            name = JOINT_NAMES[kind]
            types.addItem(name if name.lower() == kind else f"{name} ({kind})", kind.value)
        types.setCurrentIndex(offered.index(join.type))
        types_action.setVisible(tool is join)
        for dimension, (field, action) in radii.items():
            field.show_number(probe.radius_metres * scene.metre)
            action.setVisible(tool is probe and dimension == scene.tree.dimension)

    for signal in (session.options_changed, session.edited_scene_changed, session.play_changed):
        signal.connect(refresh)
    refresh()
