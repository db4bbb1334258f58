"""Plays a 2D Diorama level with pygame-ce and pymunk: python pygame_game.py SCENE

The arrow keys or WASD move, Space jumps, and Escape quits.
"""

import argparse
import base64
import io
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pygame
import pymunk
from pymunk import Vec2d

import diorama

Data = dict[str, Any]
Image = tuple[pygame.Surface, Vec2d]  # with the place of its centre in the node

WINDOW_SIZE = (960, 600)
STEP = 1 / 60
CHUNK = 16  # tiles are drawn in squares of this many, so that those out of view cost little
FLIP_X, FLIP_Y, SWAP_AXES = 1, 2, 4


def color_of(rgba: list[float]) -> pygame.Color:
    return pygame.Color.from_normalized(*rgba)


@cache
def read_image(folder: Path, file: str) -> pygame.Surface:
    is_embedded = file.startswith("data:")
    source = io.BytesIO(base64.b64decode(file.partition(",")[2])) if is_embedded else folder / file
    return pygame.image.load(source).convert_alpha()


def cut(folder: Path, part: Data, region: list[int]) -> pygame.Surface:
    """Returns a region of the image of a sprite or a tile map, tinted."""
    image = read_image(folder, part["file"]).subsurface(region).copy()
    image.fill(color_of(part["color"]), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def tile_images(folder: Path, tiles: Data, tile_set: Data) -> Iterator[Image]:
    """Yields the map in squares of many tiles. A tile that sticks out of its cell is yielded by itself."""
    cell = pygame.FRect((0, 0), tiles["tileSize"])
    pictures = [tile and cut(folder, tiles | tile, tile["region"]) for tile in tile_set["tiles"]]
    chunks: dict[tuple[int, int], pygame.Surface] = {}
    large = []
    for row, (cells, flips) in enumerate(zip(tiles["cells"], tiles["flips"], strict=True)):
        for column, (tile, flip) in enumerate(zip(cells, flips, strict=True)):
            if tile < 0:
                continue
            image = pictures[tile]
            if flip & SWAP_AXES:
                image = pygame.transform.flip(pygame.transform.rotate(image, 90), False, True)
            image = pygame.transform.flip(image, bool(flip & FLIP_X), bool(flip & FLIP_Y))
            if tile_set["fitToCell"]:
                image = pygame.transform.scale(image, cell.size)
            place = image.get_frect(bottomleft=cell.bottomleft).move(tile_set["offset"])
            if not cell.contains(place):
                x, y = Vec2d(column, row) + tiles["origin"]
                large.append((image, Vec2d(x * cell.width, y * cell.height) + place.center))
                continue
            key = (column // CHUNK, row // CHUNK)
            if key not in chunks:
                chunks[key] = pygame.Surface((CHUNK * cell.width, CHUNK * cell.height), pygame.SRCALPHA)
            chunks[key].blit(image, place.move(column % CHUNK * cell.width, row % CHUNK * cell.height))
    for (across, down), chunk in chunks.items():
        x, y = Vec2d(across + 0.5, down + 0.5) * CHUNK + tiles["origin"]
        yield chunk, Vec2d(x * cell.width, y * cell.height)
    yield from large


def polygon_image(folder: Path, polygon: Data) -> Image:
    xs, ys = zip(*polygon["points"], strict=True)
    corner = Vec2d(math.floor(min(xs)), math.floor(min(ys)))
    image = pygame.Surface((math.ceil(max(xs) - corner.x), math.ceil(max(ys) - corner.y)), pygame.SRCALPHA)
    pygame.draw.polygon(image, color_of(polygon["color"]), [Vec2d(*point) - corner for point in polygon["points"]])
    if texture := polygon["texture"]:
        pixels = pygame.surfarray.array2d(read_image(folder, texture["file"]))
        x, y = np.indices(image.size) + np.reshape(corner - texture["offset"], (2, 1, 1)) + 0.5
        cos, sin = math.cos(texture["rotation"]), math.sin(texture["rotation"])
        u = np.floor((x * cos + y * sin) / texture["scale"][0]).astype(int) % pixels.shape[0]
        v = np.floor((y * cos - x * sin) / texture["scale"][1]).astype(int) % pixels.shape[1]
        pattern = image.convert_alpha()
        pygame.surfarray.blit_array(pattern, pixels[u, v])
        image.blit(pattern, special_flags=pygame.BLEND_RGBA_MULT)
    return image, corner + Vec2d(*image.size) / 2


def node_images(folder: Path, level: Data, node: Data) -> Iterator[Image]:
    if tiles := node.get("tiles"):
        yield from tile_images(folder, tiles, level["tileSets"][tiles["tileSet"]])
    elif sprite := node.get("sprite"):
        image = pygame.transform.flip(cut(folder, sprite, sprite["region"]), sprite["flipX"], sprite["flipY"])
        yield image, Vec2d(*pygame.FRect(sprite["bounds"]).center)
    elif polygon := node.get("polygon"):
        yield polygon_image(folder, polygon)
    elif rect := node.get("rect"):
        image = pygame.Surface([math.ceil(abs(side)) for side in rect["size"]], pygame.SRCALPHA)
        pygame.draw.rect(image, color_of(rect["color"]), image.get_rect(), border_radius=round(rect["cornerRadius"]))
        yield image, Vec2d.zero()
    elif label := node.get("label"):
        image = pygame.Font(size=round(label["fontSize"] * 1.4)).render(label["text"], True, color_of(label["color"]))
        x, y = Vec2d(0.5, 0.5) - label["anchor"]
        yield image, Vec2d(x * image.width, y * image.height)


class Picture:
    """An image that moves with a body, and may scroll with a parallax layer."""

    def __init__(
        self, image: pygame.Surface, centre: Vec2d, world: Data, body: pymunk.Body, layer: Data | None
    ) -> None:
        x, y = world["scale"]
        self.image = pygame.transform.scale_by(pygame.transform.flip(image, x < 0, y < 0), (abs(x), abs(y)))
        self.body, self.layer = body, layer
        in_world = Vec2d(centre.x * x, centre.y * y).rotated(world["rotation"]) + world["position"]
        self.centre = body.world_to_local(in_world)
        self.angle = world["rotation"] - body.angle

    def draw(self, canvas: pygame.Surface, corner: Vec2d) -> None:
        image = self.image
        if angle := self.angle + self.body.angle:
            image = pygame.transform.rotate(image, -math.degrees(angle))
        x, y = self.body.local_to_world(self.centre) - corner
        canvas.blit(image, (math.floor(x - image.width / 2 + 0.5), math.floor(y - image.height / 2 + 0.5)))


def layer_shifts(layer: Data | None, centre: Vec2d, half_view: Vec2d, seconds: float) -> list[Vec2d]:
    """Returns how far from their places the nodes under a parallax layer are drawn, once for each repeat in view."""
    if layer is None:
        return [Vec2d.zero()]
    parallax, world, shifts = layer["parallax"], layer["world"], []
    for axis in range(2):
        shift = centre[axis] * (1 - parallax["scrollScale"][axis]) + parallax["scrollOffset"][axis]
        shift += parallax["autoscroll"][axis] * seconds
        if step := parallax["repeatSize"][axis] * abs(world["scale"][axis]):
            start, length = (side * world["scale"][axis] for side in parallax["bounds"][axis::2])
            nearest = round((centre[axis] - world["position"][axis] - start - length / 2 - shift) / step)
            more = math.ceil((half_view[axis] + abs(length) / 2) / step)
            shifts.append([shift + step * count for count in range(nearest - more, nearest + more + 1)])
        else:
            shifts.append([shift])
    return [Vec2d(x, y) for x in shifts[0] for y in shifts[1]]


class Player:
    """Steers a character by the props of its CharacterController2D."""

    def __init__(self, body: pymunk.Body, props: Data) -> None:
        body.body_type = pymunk.Body.DYNAMIC  # a character is loaded as kinematic, which no wall would stop
        body.mass, body.moment = 1, math.inf
        for shape in body.shapes:
            shape.friction = 0
        self.body, self.props, self.start = body, props, body.position

    def steer(self, direction: Vec2d, jump: bool) -> None:
        speed = self.props["maxSpeed"]
        if self.props["mode"] == "topDown":
            self.body.velocity = direction.normalized() * speed
            self.body.velocity_func = lambda *_: None  # no gravity
            return
        normals: list[Vec2d] = []
        self.body.each_arbiter(lambda contact: normals.append(contact.normal))
        can_jump = any(normal.y > 0.7 for normal in normals)
        fall = -self.props["jumpVelocity"] if jump and can_jump else self.body.velocity.y
        self.body.velocity = (direction.x * speed, fall)


class Game:
    def __init__(self, scene: Path) -> None:
        self.level = diorama.load(scene)
        self.space = pymunk.Space()
        bodies = diorama.add_to_pymunk(self.level, self.space)
        self.bottom = max((shape.bb.top for shape in self.space.shapes), default=0)  # +y is down
        self.player: Player | None = None
        self.pictures: list[Picture] = []
        self.seconds = 0.0
        self.pickups: list[pymunk.Body] = []
        self.camera: Data = {"zoom": 1, "fitHeight": 0, "limitX": None, "limitY": None}
        self.camera_body, self.camera_offset = self.space.static_body, Vec2d.zero()

        owners = {None: self.space.static_body}  # the body that each node moves with
        layers: dict[str | None, Data | None] = {None: None}  # the nearest parallax layer at or above each node
        nodes = [node for node in self.level["nodes"] if not node["isTemplate"]]
        for node in nodes:
            body = owners[node["path"]] = bodies.get(node["path"], owners[node["parent"]])
            layers[node["path"]] = node if "parallax" in node else layers[node["parent"]]
            if node["baseType"] == "CharacterController2D" and node["parent"] in bodies and not self.player:
                self.player = Player(body, node["props"])
            if node["script"] and node["script"]["name"] == "Pickup" and node["path"] in bodies:
                self.pickups.append(body)
            if "camera" in node and node["camera"]["isCurrent"]:
                self.camera = node["camera"]
                self.camera_body, self.camera_offset = body, body.world_to_local(tuple(node["world"]["position"]))
        if self.player and "isCurrent" not in self.camera:
            self.camera_body = self.player.body
        for node in sorted(nodes, key=lambda node: node["drawOrder"]):
            if node["isVisible"]:
                images = node_images(scene.parent, self.level, node)
                body, layer = owners[node["path"]], layers[node["path"]]
                self.pictures += [Picture(*it, node["world"], body, layer) for it in images]

    def update(self, direction: Vec2d, jump: bool) -> None:
        if player := self.player:
            player.steer(direction, jump)
            if player.body.position.y > self.bottom + 500:
                player.body.position, player.body.velocity = player.start, (0, 0)
            touched = {hit.shape.body for shape in player.body.shapes for hit in self.space.shape_query(shape)}
            for pickup in [body for body in self.pickups if body in touched]:
                self.pictures = [picture for picture in self.pictures if picture.body is not pickup]
                self.space.remove(pickup, *pickup.shapes)
        self.space.step(STEP)
        self.seconds += STEP

    def draw(self, window: pygame.Surface) -> None:
        camera = self.camera
        zoom = camera["zoom"] * (window.height / camera["fitHeight"] if camera["fitHeight"] else 1)
        canvas = pygame.Surface(Vec2d(*window.size) / zoom)
        centre = list(self.camera_body.local_to_world(self.camera_offset))
        for axis, limits in enumerate((camera["limitX"], camera["limitY"])):
            if limits:
                half = min(canvas.size[axis], limits[1] - limits[0]) / 2
                centre[axis] = pygame.math.clamp(centre[axis], limits[0] + half, limits[1] - half)
        canvas.fill(color_of(self.level["background"]))
        half_view = Vec2d(*canvas.size) / 2
        for picture in self.pictures:
            for shift in layer_shifts(picture.layer, Vec2d(*centre), half_view, self.seconds):
                picture.draw(canvas, Vec2d(*centre) - half_view - shift)
        pygame.transform.scale(canvas, window.size, window)


def play(scene: Path) -> None:
    pygame.init()
    window = pygame.display.set_mode(WINDOW_SIZE, pygame.RESIZABLE)
    game, clock = Game(scene), pygame.Clock()
    pygame.display.set_caption(game.level["name"])
    while all(event.type != pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        if keys[pygame.K_ESCAPE]:
            break
        x = (keys[pygame.K_RIGHT] or keys[pygame.K_d]) - (keys[pygame.K_LEFT] or keys[pygame.K_a])
        y = (keys[pygame.K_DOWN] or keys[pygame.K_s]) - (keys[pygame.K_UP] or keys[pygame.K_w])
        game.update(Vec2d(x, y), jump=keys[pygame.K_SPACE])
        game.draw(window)
        pygame.display.flip()
        clock.tick(1 / STEP)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    try:
        play(parser.parse_args().scene)
    except diorama.SceneError as error:
        parser.exit(1, f"{error}\n")
