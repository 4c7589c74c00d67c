"""The sheet of `cloth.rs` in Taichi, on Vulkan: the same patches, substeps, tethers, wind, contacts and self-collision.

Its argument is the points along a side. For each count of steps on standard input, it runs them and prints the seconds
that they took and the height of the sheet's middle.
"""

# Taichi has no stubs, and refuses `-> None`.
# mypy: disable-error-code="import-untyped, import-not-found, no-untyped-def, no-untyped-call, untyped-decorator, no-any-return"

import math
import sys
import time
from typing import Any

import taichi as ti
from taichi.math import ivec2, ivec3, ivec4, vec3, vec4

ti.init(arch=ti.vulkan, enable_fallback=False, log_level=ti.ERROR)
Template: Any = ti.template()

N = int(sys.argv[1])
SIZE, HEIGHT, STRETCH, BEND, WEIGHT, FRICTION = 2.4, 1.0, 0.02, 0.05, 0.5, 0.5
BALL, RADIUS, WIND, GUSTS = (0.6, 0.5, 0.5), 0.4, (1.0, 0.0, 0.5), 0.5
FLOOR, FLOOR_HALF = (0.0, -0.5, 0.0), (10.0, 0.5, 10.0)

SUBSTEPS, STEP = 8, 1 / 60
DT = STEP / SUBSTEPS
H = SIZE / (N - 1)
FALL = 9.81 * DT * DT
THICKNESS, DIAMETER, CELL = 0.4 * H, 1.25 * H, 4 * H
SLACK = 1.005 + 2 * STRETCH * SIZE * math.sqrt(2)
SPAN = round(math.hypot(*WIND) * STEP / H) + 1
SLOTS = 1 << (N * N - 1).bit_length()
# Points have a border of two, in which the fourth number is 0. It is 1 for a pinned point and 2 for a free one.
PADDED = (N + 5) // 4 * 4 + 2

predicted, settled, drive, halfway = (ti.Vector.field(4, ti.f32, (PADDED, PADDED)) for _ in range(4))
constrained = ti.Vector.field(4, ti.f32, (PADDED, PADDED))
planes = ti.Vector.field(4, ti.f32, (PADDED, PADDED, 2))
neighbors = ti.Vector.field(4, ti.i32, (PADDED, PADDED))
links = ti.field(ti.i32, (PADDED, PADDED))
counts, starts = ti.field(ti.i32, SLOTS), ti.field(ti.i32, SLOTS)
entries = ti.field(ti.i32, N * N)
total = ti.field(ti.i32, ())


@ti.func
def anchor_of(point: ivec2) -> ivec2:
    return ti.select(2 * (point - 2) < N, 2, N + 1)


@ti.func
def slot_of(cell: ivec3) -> int:
    scrambled = (cell >> 1) * ivec3(73856093, 19349663, 83492791)
    own = (cell & 1) << ivec3(0, 1, 2)
    return ((scrambled.x ^ scrambled.y ^ scrambled.z) << 3 | own.x | own.y | own.z) & (SLOTS - 1)


@ti.func
def cell_of(position: vec3) -> ivec3:
    return ti.round(position / CELL, ti.i32)


@ti.func
def settled_at(point: ivec2) -> vec3:
    return settled[ti.math.clamp(point, 2, N + 1)].xyz


@ti.func
def plane_for(position: vec3, normal: vec3, distance: float, reach: float) -> vec4:
    gap = distance - THICKNESS
    return vec4(normal, ti.select(distance < reach, normal.dot(position) - gap, -1e30))


@ti.kernel
def start():
    for row, column in ti.ndrange(N, N):
        position = vec3(column * H - SIZE / 2, HEIGHT, row * H - SIZE / 2)
        is_pinned = row % (N - 1) == 0 and column % (N - 1) == 0
        settled[row + 2, column + 2] = predicted[row + 2, column + 2] = vec4(position, 2 - is_pinned)


@ti.kernel
def prepare(seconds: float):
    for slot in counts:
        counts[slot] = 0
        total[None] = 0
    for row, column in ti.ndrange((2, N + 2), (2, N + 2)):
        point = ivec2(row, column)
        position = settled[point].xyz
        velocity = (predicted[point].xyz - position) / DT
        down = settled_at(point + ivec2(SPAN, 0)) - settled_at(point - ivec2(SPAN, 0))
        right = settled_at(point + ivec2(0, SPAN)) - settled_at(point - ivec2(0, SPAN))
        normal = down.cross(right).normalized(1e-18)

        vectors = ti.math.mat3(0.5, 0.2, 0.3, -0.9, 1.1, 1.3, 2.3, 1.7, -1.9)
        waves = ti.sin(vectors @ position - vec3(1.13, 3.71, 8.93) * seconds)
        eddy = ti.math.mat3(0.1, 0.3, -0.2, 0.0, -0.2, 0.25, -0.15, 0.25, 0.3) @ waves
        wind = vec3(WIND)
        airflow = wind + GUSTS * (wind * waves.dot(vec3(0.6, 0.25, 0.15)) + wind.norm() * eddy) - velocity
        rate = 0.72 / WEIGHT * airflow.norm() * ti.math.vec2(1.0, 0.03) + 0.4
        implicit, across = rate / (1 + rate * STEP), normal * airflow.dot(normal)
        drive[point] = vec4(vec3(0, -9.81, 0) + across * implicit.x + (airflow - across) * implicit.y, 0)

        reach = 5 * THICKNESS + (1.5 * velocity.norm() + 2) * STEP
        from_ball = position - vec3(BALL)
        past = ti.max(abs(position - vec3(FLOOR)) - vec3(FLOOR_HALF), 0) * ti.math.sign(position - vec3(FLOOR))
        planes[row, column, 0] = plane_for(position, past.normalized(1e-18), past.norm(), reach)
        planes[row, column, 1] = plane_for(position, from_ball.normalized(1e-18), from_ball.norm() - RADIUS, reach)

        # Taichi has no atomic exchange, so the hash is a counting sort and not linked lists.
        middle = position + velocity * (STEP / 2)
        halfway[point] = vec4(middle, 0)
        links[point] = ti.atomic_add(counts[slot_of(cell_of(middle))], 1)
    for slot in counts:
        if counts[slot] > 0:
            starts[slot] = ti.atomic_add(total[None], counts[slot])
    for row, column in ti.ndrange((2, N + 2), (2, N + 2)):
        entries[starts[slot_of(cell_of(halfway[row, column].xyz))] + links[row, column]] = row << 10 | column
    for row, column in ti.ndrange((2, N + 2), (2, N + 2)):
        position = halfway[row, column].xyz
        first, best = cell_of(position - CELL / 2), ivec4(0)
        for corner in range(8):
            slot = slot_of(first + (corner >> ivec3(0, 1, 2) & 1))
            for entry in range(starts[slot], starts[slot] + counts[slot]):
                packed = entries[entry]
                other = ivec2(packed >> 10, packed & 1023)
                nearness = 1 - (halfway[other].xyz - position).norm_sqr() / (CELL / 2) ** 2
                is_other_part = (other - ivec2(row, column)).norm_sqr() > 4
                key = ti.select(nearness > 0 and is_other_part, int(nearness * 2047) << 20 | packed, 0)
                best = ti.max(best, ti.min(ivec4(0x7FFFFFFF, best.xyz), key))
        neighbors[row, column] = best


@ti.func
def keep_apart(patch: Template, a: Template, b: Template, rest: float, compliance: float):
    apart = ti.Vector([patch[b, axis] - patch[a, axis] for axis in ti.static(range(3))])
    of_a, of_b = ti.max(patch[a, 3] - 1, 0), ti.max(patch[b, 3] - 1, 0)
    strain = 1 - rest * ti.rsqrt(ti.max(apart.norm_sqr(), 1e-4 * rest * rest))
    impulse = apart * ti.select(ti.min(patch[a, 3], patch[b, 3]) > 0, strain / (of_a + of_b + compliance + 1e-6), 0)
    for axis in ti.static(range(3)):
        patch[a, axis] += impulse[axis] * of_a
        patch[b, axis] -= impulse[axis] * of_b


@ti.func
def straighten(patch: Template, a: Template, b: Template, c: Template):
    of_a, of_b, of_c = ti.max(patch[a, 3] - 1, 0), ti.max(patch[b, 3] - 1, 0), ti.max(patch[c, 3] - 1, 0)
    weight = of_a + 4 * of_b + of_c + H**4 / (max(BEND, H) ** 3 * FALL)
    share = ti.select(ti.min(patch[a, 3], patch[c, 3]) > 0, 1 / weight, 0)
    for axis in ti.static(range(3)):
        impulse = (patch[a, axis] - 2 * patch[b, axis] + patch[c, axis]) * share
        patch[a, axis] -= impulse * of_a
        patch[b, axis] += impulse * 2 * of_b
        patch[c, axis] -= impulse * of_c


@ti.func
def constrain(source: Template, target: Template, top: int, left: int):
    patch = ti.Matrix.zero(ti.f32, 16, 4)
    for place in ti.static(range(16)):
        patch[place, :] = source[top + place // 4, left + place % 4]
    for row in ti.static([0, 2, 1]):
        for flip, column in ti.static(ti.ndrange(2, 3)):
            shear = (1 + STRETCH) * H * H / FALL * (2 if row % 2 + column % 2 == 0 else 1)
            keep_apart(patch, 4 * (row + flip) + column, 4 * (row + 1 - flip) + column + 1, H * 2**0.5, shear)
    for along in ti.static([4, 1]):
        for first in ti.static(range(0, 4 * (5 - along), 5 - along)):
            straighten(patch, first, first + along, first + 2 * along)
            straighten(patch, first + along, first + 2 * along, first + 3 * along)
            for edge in ti.static([0, 2, 1]):
                stretch = STRETCH * H * H / FALL * (2 - edge % 2)
                keep_apart(patch, first + edge * along, first + (edge + 1) * along, H, stretch)
    for place in ti.static(range(16)):
        target[top + place // 4, left + place % 4] = patch[place, :]


@ti.kernel
def substep():
    for row, column in ti.ndrange((N + 5) // 4, (N + 5) // 4):
        constrain(predicted, predicted, 4 * row, 4 * column)
    for row, column in ti.ndrange((N + 3) // 4, (N + 3) // 4):
        constrain(predicted, constrained, 4 * row + 2, 4 * column + 2)
    for row, column in ti.ndrange((2, N + 2), (2, N + 2)):
        point = ivec2(row, column)
        own, before = constrained[point], settled[point].xyz
        if own.w == 2:
            anchor = anchor_of(point)
            to_pin = constrained[anchor].xyz - own.xyz
            reach = SLACK * H * ti.cast(point - anchor, ti.f32).norm()
            position = own.xyz + to_pin * ti.max(1 - reach / ti.max(to_pin.norm(), 1e-9), 0)

            pushes, left = vec4(0), neighbors[point]
            while left.x != 0:
                apart = own.xyz - constrained[left.x >> 10 & 1023, left.x & 1023].xyz
                overlap = DIAMETER / ti.max(apart.norm(), 1e-9) - 1
                pushes += ti.select(overlap > 0, vec4(0.5 * overlap * apart, 1), 0)
                left = ivec4(left.yzw, 0)
            position += pushes.xyz / ti.max(pushes.w, 1)

            for index in ti.static(range(2)):
                plane = planes[row, column, index]
                depth, moved = ti.max(plane.w - plane.xyz.dot(position), 0), position - before
                slide = moved - plane.xyz * moved.dot(plane.xyz)
                position += plane.xyz * depth - slide * ti.min(FRICTION * depth / ti.max(slide.norm(), 1e-12), 1)

            moved = position - before
            travel = moved * ti.min(30 * DT / ti.max(moved.norm(), 1e-12), 1) + drive[point].xyz * (DT * DT)
            settled[point], predicted[point] = vec4(position, 2), vec4(position + travel, 2)


def main() -> None:
    start()
    steps = 0
    for line in sys.stdin:
        began = time.perf_counter()
        for _ in range(int(line)):
            steps += 1
            prepare(steps * STEP)
            for _ in range(SUBSTEPS):
                substep()
        ti.sync()
        print(time.perf_counter() - began, settled[N // 2 + 2, N // 2 + 2].y, flush=True)


if __name__ == "__main__":
    main()
