// What one would assemble in place of glyphray: Embree traces and shades, and chafa picks the glyphs and prints them.
//
//   peer TRIANGLES EYE(3 numbers) LOOK_AT(3) LIGHT(3) FOV FRAMES
//
// TRIANGLES is a file of floats, nine to a triangle. The eye orbits by a degree a frame.
// It prints the median milliseconds as [Embree alone, both].
#include <chafa.h>
#include <embree4/rtcore.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 200, ROWS = 60, WIDTH = 2 * COLUMNS, HEIGHT = 4 * ROWS, LANES = 8 };

typedef struct { float x, y, z; } Vec;
typedef struct { Vec eye, look_at, light; float fov; } Shot;

// a + b * by
static Vec step(Vec a, Vec b, float by) { return (Vec){a.x + b.x * by, a.y + b.y * by, a.z + b.z * by}; }
static float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec unit(Vec a) { return step((Vec){0, 0, 0}, a, 1 / sqrtf(dot(a, a))); }
static Vec cross(Vec a, Vec b) { return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
static Vec parse(char *const *words) { return (Vec){atof(words[0]), atof(words[1]), atof(words[2])}; }

static void set_ray(struct RTCRay8 *rays, int lane, Vec origin, Vec direction, float end) {
    rays->org_x[lane] = origin.x, rays->org_y[lane] = origin.y, rays->org_z[lane] = origin.z;
    rays->dir_x[lane] = direction.x, rays->dir_y[lane] = direction.y, rays->dir_z[lane] = direction.z;
    rays->tfar[lane] = end;
    rays->mask[lane] = ~0u;
}

// Eight view rays as one coherent packet, and their shadow rays as another that leaves the light.
static void trace_packet(RTCScene scene, const Shot *shot, const Vec *directions, guint32 *colors) {
    struct RTCIntersectArguments nearest;
    struct RTCOccludedArguments any;
    rtcInitIntersectArguments(&nearest);
    rtcInitOccludedArguments(&any);
    nearest.flags = any.flags = RTC_RAY_QUERY_FLAG_COHERENT;

    struct RTCRayHit8 view = {0};
    struct RTCRay8 shadow = {0};
    _Alignas(32) int is_live[LANES];
    Vec from_light[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        set_ray(&view.ray, lane, shot->eye, directions[lane], INFINITY);
        view.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
        is_live[lane] = -1;
    }
    rtcIntersect8(is_live, scene, &view, &nearest);
    for (int lane = 0; lane < LANES; lane++) {
        is_live[lane] = view.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID ? 0 : -1;
        float distance = is_live[lane] ? 0.9999f * view.ray.tfar[lane] : 0;
        from_light[lane] = step(step(shot->eye, directions[lane], distance), shot->light, -1);
        set_ray(&shadow, lane, shot->light, from_light[lane], 1);
    }
    rtcOccluded8(is_live, scene, &shadow, &any);
    for (int lane = 0; lane < LANES; lane++) {
        Vec normal = {view.hit.Ng_x[lane], view.hit.Ng_y[lane], view.hit.Ng_z[lane]};
        float light = is_live[lane] && shadow.tfar[lane] > 0 ? fabsf(dot(unit(normal), unit(from_light[lane]))) : 0;
        colors[lane] = 0xff000000u | (guint32)(is_live[lane] ? 40 + 215 * light : 0) * 0x010101u;
    }
}

static void trace(RTCScene scene, const Shot *shot, guint32 *pixels) {
    Vec ahead = unit(step(shot->look_at, shot->eye, -1));
    Vec right = unit(cross(ahead, (Vec){0, 1, 0})), up = cross(right, ahead);
    float pixel = 2 * tanf(shot->fov * (float)G_PI / 360) / HEIGHT;
#pragma omp parallel for schedule(dynamic, 2)
    for (int top = 0; top < HEIGHT; top += 2) {
        for (int left = 0; left < WIDTH; left += 4) {
            Vec directions[LANES];
            guint32 colors[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                float x = left + lane % 4 + 0.5f - WIDTH / 2, y = HEIGHT / 2 - top - lane / 4 - 0.5f;
                directions[lane] = step(step(ahead, right, x * pixel), up, y * pixel);
            }
            trace_packet(scene, shot, directions, colors);
            for (int lane = 0; lane < LANES; lane++) pixels[(top + lane / 4) * WIDTH + left + lane % 4] = colors[lane];
        }
    }
}

static RTCScene scene_of(const gchar *bytes, gsize length) {
    RTCDevice device = rtcNewDevice(NULL);
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    gsize corners = length / sizeof(Vec);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec), corners), bytes, length);
    unsigned *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, corners / 3);
    for (gsize corner = 0; corner < corners; corner++) indices[corner] = corner;
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcCommitScene(scene);
    return scene;
}

static ChafaCanvas *octant_canvas(void) {
    ChafaSymbolMap *symbols = chafa_symbol_map_new();
    chafa_symbol_map_apply_selectors(symbols, "block+octant+space", NULL);
    ChafaCanvasConfig *config = chafa_canvas_config_new();
    chafa_canvas_config_set_geometry(config, COLUMNS, ROWS);
    chafa_canvas_config_set_symbol_map(config, symbols);
    return chafa_canvas_new(config);
}

static int by_size(const void *a, const void *b) {
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static double median_ms(gint64 *microseconds, int count) {
    qsort(microseconds, count, sizeof *microseconds, by_size);
    return microseconds[count / 2] / 1e3;
}

int main(int argc, char **argv) {
    static guint32 pixels[WIDTH * HEIGHT];
    gchar *bytes = NULL;
    gsize length = 0;
    if (argc != 13 || !g_file_get_contents(argv[1], &bytes, &length, NULL)) {
        fputs("usage: peer TRIANGLES EYE LOOK_AT LIGHT FOV FRAMES\n", stderr);
        return 2;
    }
    RTCScene scene = scene_of(bytes, length);
    ChafaCanvas *canvas = octant_canvas();
    Shot shot = {parse(argv + 2), parse(argv + 5), parse(argv + 8), atof(argv[11])};
    Vec arm = step(shot.eye, shot.look_at, -1);

    int frames = MAX(1, atoi(argv[12]));
    gint64 *embree = g_new0(gint64, frames), *both = g_new0(gint64, frames);
    for (int frame = 0; frame < frames; frame++) {
        float cosine = cos(frame * G_PI / 180), sine = sin(frame * G_PI / 180);
        shot.eye = step(shot.look_at, (Vec){arm.x * cosine + arm.z * sine, arm.y, arm.z * cosine - arm.x * sine}, 1);
        gint64 start = g_get_monotonic_time();
        trace(scene, &shot, pixels);
        embree[frame] = g_get_monotonic_time() - start;
        chafa_canvas_draw_all_pixels(canvas, CHAFA_PIXEL_RGBA8_UNASSOCIATED, (guint8 *)pixels, WIDTH, HEIGHT, 4 * WIDTH);
        g_string_free(chafa_canvas_print(canvas, NULL), TRUE);
        both[frame] = g_get_monotonic_time() - start;
    }
    printf("[%.3f, %.3f]\n", median_ms(embree, frames), median_ms(both, frames));
    return 0;
}
