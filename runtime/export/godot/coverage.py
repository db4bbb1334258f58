"""The props and settings that an export to Godot acts on. Warnings name the rest."""

from diorama.runtime.export.left_out import CUT_PROPS, SOLID_PROPS, TRANSFORM_PROPS, Coverage


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NODE = frozenset(TRANSFORM_PROPS) | {"renderOrder"}
_MESH = _NODE | _names("mesh size castShadow receiveShadow material materialFile")
_BODY = _NODE | _names("enabled collider collisionLayer collisionMask")
_SOLID = _BODY | _names("friction restitution")
_RIGID = _SOLID | _names("mass gravityScale fixedRotation linearDamping angularDamping linearVelocity angularVelocity")
_CHARACTER = _BODY | _names("stickToGround slopeLimitDeg stepHeight velocity pushes")
_JOINT = _names("type target collide anchor targetAnchor axis length stiffness damping limits motorSpeed motorStrength")
_CONTROLLER = _names(
    "enabled maxSpeed sprintMultiplier airControl jumpVelocity maxJumps fallGravity jumpCutMultiplier coyoteSeconds "
    "jumpBufferSeconds moveAction jumpAction sprintAction skinPath animations strideLength"
)
_CAMERA_RIG = _names(
    "view camera camDistance eyeHeight camLerp cameraCollision mouseLook yaw pitch pitchStart pitchMin pitchMax"
)
_SPRITE = _NODE | _names("texture region transparentColor tint flipX flipY anchor pixelArt")
_PARTICLES = _NODE | _names(
    "preset emitting rate burst maxParticles lifetime speed directionDeg spreadDeg gravity drag sizeStart sizeEnd "
    "colorStart colorEnd paletteColors alphaStart alphaEnd blend"
)
_CONTROL = _names("visible anchor offset font")
_IN_BOTH_DIMENSIONS = {
    "Node": _NODE,
    "StaticBody": _SOLID,
    "RigidBody": _RIGID,
    "CharacterBody": _CHARACTER,
    "Area": _BODY,
    "Joint": _JOINT,
    "Particles": _PARTICLES,
}

COVERAGE = Coverage(
    target="Godot",
    data_place="metadata",
    props={
        **{f"{name}{dimension}D": props for name, props in _IN_BOTH_DIMENSIONS.items() for dimension in (2, 3)},
        "Node": (),
        "Respawn": _names("below height"),
        "ExtraBehavior": (),
        "MeshInstance3D": _MESH,
        "Solid3D": _NODE | _names("castShadow receiveShadow material materialFile") | frozenset(SOLID_PROPS),
        "Cut3D": CUT_PROPS,
        "ModelInstance3D": _NODE
        | _names("model targetHeight tint castShadow animation loop fadeSeconds")
        | _names("onlyPart parts"),
        "Terrain3D": _NODE | _names("size maxHeight theme seed roughness resolution sculpt materialFile"),
        "Water3D": _NODE | _names("size opacity colors.surface"),
        "InstancedMesh3D": _MESH | _SOLID | _names("transforms solid"),
        "Scatter3D": _SOLID | _names("models copies solid castShadow"),
        "GridMap3D": _SOLID | _names("models cellSize modelOffset cells solid castShadow"),
        "VoxelGrid3D": _SOLID | _names("voxels solid"),
        "Tree3D": _NODE | _names("seed type height count area canopyColor trunkColor castShadow"),
        "Foliage3D": _NODE | _names("seed area density coverage height color"),
        "Flowers3D": _NODE | _names("seed area density palette height"),
        "DirectionalLight3D": _NODE | _names("color intensity castShadow shadowArea"),
        "OmniLight3D": _NODE | _names("color intensity range castShadow"),
        "SpotLight3D": _NODE | _names("color intensity range castShadow angleDeg softness"),
        "Camera3D": _NODE | _names("current fov near far lookAt"),
        "Camera2D": _NODE | _names("current zoom fitHeight limitX limitY relativeLimits"),
        "CharacterController3D": _CONTROLLER | _CAMERA_RIG | _names("stepHeight floatHeight platformCarry"),
        "CharacterController2D": _CONTROLLER
        | _names(
            "mode dashSpeed dashSeconds dashCooldown dashAction climbSpeed dropThrough wallSlideSpeed "
            "wallJumpPush stompBounce stompDamage stompGroup playsFall"
        ),
        "Vehicle3D": _names(
            "enabled engineForce brakeForce maxSteerDeg friction suspensionStiffness suspensionCompression "
            "suspensionRelaxation maxTravel moveAction brakeAction wheels"
        ),
        "ColorRect2D": _NODE | _names("size color cornerRadius"),
        "Sprite2D": _SPRITE,
        "Polygon2D": _NODE | _names("points color texture textureScale textureOffset textureRotation pixelArt"),
        "Parallax2D": _NODE | _names("scrollScale scrollOffset repeatSize autoscroll"),
        "AnimatedSprite2D": _SPRITE | _names("frameWidth frameHeight animations autoplay frame"),
        "Label": _NODE | _names("text fontSize color align anchor wrapWidth bold italic font"),
        "TileMap2D": _SOLID
        | _names("tileSet drawOrder")
        | _names("texture tileSize margin spacing tint pixelArt solid openTiles oneWayTiles cells origin"),
        "AnimationPlayer": _names("clips autoplay speed"),
        "Timer": _names("waitTime oneShot autostart"),
        "AudioPlayer": _names("src preset volume pitch loop autoplay spatial refDistance maxDistance rolloff"),
        "HudLayer": ("visible", "font"),
        "UiPanel": _CONTROL | _names("layout gap padding background radius image imageBorder"),
        "UiText": _CONTROL | _names("text format size color shadow image imageHeight"),
        "UiImage": _CONTROL | _names("image width height tint pixelArt"),
        "UiBar": _CONTROL | _names("value max width color label"),
        "UiButton": _CONTROL | _names("enabled text size image imageBorder"),
    },
    settings=_names(
        "physics input strings environment.background environment.ambient environment.shadows environment.exposure "
        "environment.toneMapping environment.preset environment.iblIntensity environment.sky environment.fog "
        "environment.bloom environment.post.saturation environment.post.contrast environment.panorama "
        "environment.panoramaRotationDeg"
    ),
)
