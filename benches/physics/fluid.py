"""The fluid's method in Taichi, for `fluid.rs` to time beside ours.

It has the same transfers, fixed-point sums, pressure and density equations, sweeps and
extrapolation, in a box with no solids, sources or drains. Lengths are in cells, and times in steps.

    fluid.py CELLS_X CELLS_Y CELLS_Z FILLED_X FILLED_Y CELL SWEEPS

For each count that it reads, it takes that many steps, and prints their seconds.
"""

# Taichi has no stubs, and refuses `-> None`.
# mypy: disable-error-code="import-untyped, import-not-found, no-untyped-def, no-untyped-call, untyped-decorator, no-any-return, valid-type, index"

import sys
import time
from typing import Any

import numpy as np
import taichi as ti

NX, NY, NZ, FILLED_X, FILLED_Y = (int(word) for word in sys.argv[1:6])
GRAVITY = -9.81 / 60**2 / float(sys.argv[6])
SWEEPS = int(sys.argv[7])
RELAXATION = 1 + min(0.05 ** (1 / SWEEPS), 0.8)
DAMPING = 0.6 / 60
TOP_SPEED = 3.0
WEIGHT_BITS = 13
MOMENTUM_STEPS = 32
FULL_WEIGHT = 8 * 128

ti.init(arch=ti.vulkan, enable_fallback=False, log_level=ti.ERROR)

SIZE = ti.Vector([NX, NY, NZ])
AXES = [ti.Vector(axis) for axis in np.eye(3, dtype=int).tolist()]
LATTICE = np.mgrid[: 2 * FILLED_Y, : 2 * NZ, : 2 * FILLED_X][[2, 0, 1]].reshape(3, -1).T
# With a border, so that a neighbour needs no test.
PADDED: dict[str, Any] = {"shape": (NX + 2, NY + 2, NZ + 2), "offset": (-1, -1, -1)}

positions = ti.Vector.field(3, ti.f32, len(LATTICE))
sums = ti.Vector.field(3, ti.i32, **PADDED)
velocities = ti.Vector.field(3, ti.f32, **PADDED)
fills = ti.field(ti.f32, **PADDED)
right_sides = ti.Vector.field(2, ti.f32, **PADDED)
inverse_diagonals = ti.field(ti.f32, **PADDED)
# The pressure, and the potential that evens out the density.
unknowns = ti.Vector.field(2, ti.f32, **PADDED)
# For each axis: a velocity, a shift, and 1 if the face is wet.
projected = ti.Matrix.field(3, 3, ti.f32, **PADDED)
faces = ti.Matrix.field(3, 2, ti.f32, **PADDED)

Vector: Any = ti.template()
Axis: Any = ti.template()


@ti.func
def wet_share(liquid: float, empty: float) -> float:
    share = ti.math.clamp((liquid - 0.5) / ti.max(liquid - empty, 1e-6), 0.02, 1.0)
    return ti.select(empty > 0.5, 1.0, share)


@ti.func
def weigh(cell: Vector):
    low, weight, velocity = sums[cell], 0.0, ti.Vector.zero(ti.f32, 3)
    for a in ti.static(range(3)):
        own = low[a] & (2**WEIGHT_BITS - 1)
        above = sums[cell + AXES[a]][a] & (2**WEIGHT_BITS - 1)
        weight += own * ti.select(cell[a] == 0, 2, 1)
        weight += above * ti.select(cell[a] == SIZE[a] - 1, 2, 1)
        velocity[a] = (low[a] >> WEIGHT_BITS) / (ti.max(own, 1) * MOMENTUM_STEPS)
    fill = weight / (6 * FULL_WEIGHT)
    fills[cell] = fill
    velocities[cell] = velocity * (1 - DAMPING * ti.min(fill, 1.0))


@ti.func
def set_up_equations(cell: Vector):
    fill, pressure, inverse_diagonal = fills[cell], 0.0, 0.0
    if fill > 0.5:
        divergence, diagonal, least_excess = 0.0, 1e-5, -0.5
        for a, side in ti.static(ti.ndrange(3, 2)):
            other = cell + AXES[a] * (2 * side - 1)
            if 0 <= other[a] < SIZE[a]:
                speed = velocities[cell + AXES[a] * side][a] + GRAVITY * (a == 1)
                divergence += speed * (2 * side - 1)
                beyond = fills[other]
                diagonal += 1 / wet_share(fill, beyond)
                least_excess = ti.select(beyond > 0.5, least_excess, 0.0)
        right_sides[cell] = [-divergence, 0.5 * ti.math.clamp(fill - 1, least_excess, 0.5)]
        pressure, inverse_diagonal = unknowns[cell][0], 1 / diagonal
    inverse_diagonals[cell] = inverse_diagonal
    unknowns[cell] = [pressure, 0.0]


@ti.func
def relax(cell: Vector):
    inverse_diagonal = inverse_diagonals[cell]
    if inverse_diagonal > 0:
        total = right_sides[cell]
        for a in ti.static(range(3)):
            total += unknowns[cell - AXES[a]] + unknowns[cell + AXES[a]]
        before = unknowns[cell]
        after = before + (total * inverse_diagonal - before) * RELAXATION
        if ti.min(cell, SIZE - 1 - cell).min() == 0:
            after[0] = ti.max(after[0], 0.0)
        unknowns[cell] = after


@ti.func
def project(cell: Vector):
    fill, here = fills[cell], unknowns[cell]
    for a in ti.static(range(3)):
        beyond = fills[cell - AXES[a]]
        face = ti.Vector([velocities[cell][a] + GRAVITY * (a == 1), 0.0, 0.0])
        if cell[a] > 0 and ti.max(fill, beyond) > 0.5:
            span = wet_share(ti.max(fill, beyond), ti.min(fill, beyond))
            fall = (unknowns[cell - AXES[a]] - here) / span
            face += ti.Vector([fall[0], fall[1], 1.0])
        projected[cell][a, :] = face


@ti.func
def extrapolate(cell: Vector):
    for a in ti.static(range(3)):
        face = projected[cell][a, :]
        if cell[a] == 0:
            face.fill(0.0)
        elif face[2] == 0:
            around = ti.Vector.zero(ti.f32, 3)
            for b, side in ti.static(ti.ndrange(3, 2)):
                other = projected[cell + AXES[b] * (2 * side - 1)][a, :]
                around += other * other[2]
            if around[2] > 0:
                face = around / around[2]
                face[1] += 0.5 * GRAVITY * (a == 1)
        faces[cell][a, :] = ti.math.clamp(face[:2], -TOP_SPEED, TOP_SPEED)


@ti.func
def corner(point: Vector, a: Axis, side: Vector):
    """One of the eight faces round a point: its cell, its weights along each axis, and its offset."""
    staggered = point - 0.5 * (1 - AXES[a])
    place = ti.floor(staggered) + side
    cell = ti.min(ti.max(ti.cast(place, ti.i32), 0), SIZE - 1 + AXES[a])
    return cell, 1 - ti.abs(place - staggered), place - staggered


@ti.func
def advect(particle: int):
    start = positions[particle]
    velocity, shift = ti.Vector.zero(ti.f32, 3), ti.Vector.zero(ti.f32, 3)
    gradient = ti.Matrix.zero(ti.f32, 3, 3)
    for a in ti.static(range(3)):
        for side in ti.static(ti.grouped(ti.ndrange(2, 2, 2))):
            cell, w, _ = corner(start, a, side)
            face = faces[cell][a, :]
            velocity[a] += w.x * w.y * w.z * face[0]
            shift[a] += w.x * w.y * w.z * face[1]
            gradient[a, :] += w.yzx * w.zxy * (2 * side - 1) * face[0]
    end = start + velocity + 0.5 * gradient @ velocity + shift
    end = ti.math.clamp(end, 0.1, SIZE - 0.1)
    positions[particle] = end
    gradient *= 0.5 + 0.5 * ti.min(velocity.norm_sqr() / (-0.09 * GRAVITY), 1.0)
    for a in ti.static(range(3)):
        for side in ti.static(ti.grouped(ti.ndrange(2, 2, 2))):
            cell, w, offset = corner(end, a, side)
            speed = ti.math.clamp(velocity[a] + gradient[a, :].dot(offset), -TOP_SPEED, TOP_SPEED)
            weight = ti.round(w.x * w.y * w.z * 120 + 1)
            momentum = ti.round(weight * speed * MOMENTUM_STEPS, ti.i32)
            sums[cell][a] += (momentum << WEIGHT_BITS) + ti.cast(weight, ti.i32)


@ti.kernel
def begin():
    for cell in ti.grouped(ti.ndrange(NX, NY, NZ)):
        weigh(cell)
    for cell in ti.grouped(ti.ndrange(NX, NY, NZ)):
        set_up_equations(cell)


@ti.kernel
def sweep():
    for parity in ti.static(range(2)):
        for x, y, half in ti.ndrange(NX, NY, (NZ + 1) // 2):
            relax(ti.Vector([x, y, 2 * half + ((x + y + parity) & 1)]))


@ti.kernel
def finish():
    for cell in ti.grouped(ti.ndrange(NX, NY, NZ)):
        project(cell)
    for cell in ti.grouped(ti.ndrange(NX, NY, NZ)):
        extrapolate(cell)


@ti.kernel
def move():
    for cell in ti.grouped(sums):
        sums[cell] = 0
    for particle in positions:
        advect(particle)


def main() -> None:
    jitter = np.random.default_rng(1).uniform(-0.04, 0.04, LATTICE.shape)
    positions.from_numpy(((LATTICE + 0.5) / 2 + jitter).astype(np.float32))
    move()
    sweeps = 4 * SWEEPS
    for line in sys.stdin:
        start = time.perf_counter()
        for _ in range(int(line)):
            begin()
            for _ in range(sweeps):
                sweep()
            finish()
            move()
            sweeps = SWEEPS
        ti.sync()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
