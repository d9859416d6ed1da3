/* The benchmarks beside libplacebo. */
#include "footage.h"
#include "match.h"

#include <math.h>
#include <stdlib.h>

#define ANIME4K(folder, name) "Anime4K/glsl/" folder "/Anime4K_" name ".glsl"
/* As in the key bindings that Anime4K gives for mpv. */
#define MODE_A(first, second)                                                                      \
    {                                                                                              \
        ANIME4K("Restore", "Clamp_Highlights"), ANIME4K("Restore", "Restore_CNN_" first),          \
            ANIME4K("Upscale", "Upscale_CNN_x2_" first),                                           \
            ANIME4K("Upscale", "AutoDownscalePre_x2"), ANIME4K("Upscale", "AutoDownscalePre_x4"),  \
            ANIME4K("Upscale", "Upscale_CNN_x2_" second)                                           \
    }

typedef struct scaler {
    const char *name, *picture;
    const char *files[7]; /* below GOBO_TEST_DATA; ends with NULL */
} scaler;

static void add_rows(bench *self, const char *name, match it, double speedup)
{
    it.peers = 1 << LIBPLACEBO | 1 << LIBPLACEBO_IN_COMPUTE;
    it.doubled = !self->software;
    score result = play_match(self, it);
    double gobo = result.of[GOBO][FRAME];
    table_add(self, (figure){name, "ms", gobo, "libplacebo", result.of[LIBPLACEBO][FRAME],
                             self->software ? 0 : 1 / speedup});
    table_add(self, (figure){"  with all of libplacebo's passes in compute", "ms", gobo,
                             "libplacebo", result.of[LIBPLACEBO_IN_COMPUTE][FRAME]});
    if (self->software)
        table_add(self, (figure){"  processor time of all threads", "ms", result.of[GOBO][BUSY],
                                 "libplacebo", result.of[LIBPLACEBO][BUSY]});
    double difference =
        fmax(result.difference[LIBPLACEBO], result.difference[LIBPLACEBO_IN_COMPUTE]);
    table_add(self,
              (figure){"  the pictures' mean difference, in 255ths", "", difference, .most = 1});
    if (difference > 1) {
        fprintf(stderr,
                "gobo_bench: %s: the pictures differ, so the times cannot be compared. "
                "libplacebo 4 runs Anime4K wrongly; libplacebo 7 runs it right\n",
                name);
        self->failed = true;
    }
}

/* mpv runs a list of shaders as it runs their joined text. */
static bool join_files(const scaler *it, FILE *out)
{
    const char *data = getenv("GOBO_TEST_DATA");
    for (const char *const *name = it->files; *name; name++) {
        TEXT(path, "%s/%s", data ? data : "", *name);
        FILE *in = data ? fopen(path.is, "rb") : NULL;
        if (!in) {
            fprintf(stderr, "gobo_bench: skipping %s: GOBO_TEST_DATA names no folder with %s\n",
                    it->name, *name);
            return false;
        }
        for (int byte; (byte = getc(in)) != EOF;)
            putc(byte, out);
        putc('\n', out);
        fclose(in);
    }
    return true;
}

static void run_scaler(bench *self, const scaler *it)
{
    TEXT(word, "shader=%s/scaler.hook", self->scratch);
    FILE *file = scratch_file(self, "scaler.hook");
    bool found = join_files(it, file);
    fclose(file);
    if (found)
        add_rows(self, it->name, (match){it->picture, {word.is}}, 1.3);
}

void rows_anime4k(bench *self)
{
    run_scaler(self, &(scaler){"high quality", "anime4k", MODE_A("VL", "M")});
    run_scaler(self, &(scaler){"fast", "anime4k_fast", MODE_A("M", "S")});
}

void rows_ravu(bench *self)
{
    run_scaler(self, &(scaler){"compute/ravu-lite-ar-r3",
                               "ravu",
                               {"mpv-prescalers/compute/ravu-lite-ar-r3.hook"}});
}

void rows_hdr(bench *self)
{
    TEXT(word, "table=%s/look.cube", self->scratch);
    FILE *file = scratch_file(self, "look.cube");
    footage_write_table(file);
    fclose(file);
    add_rows(self, "Reinhard's curve, 33 entries a side", (match){"hdr", {word.is}}, 1.2);
}
