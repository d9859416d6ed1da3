/* A scene reads only below its own folder, and below those that were allowed. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for symlink */
#include "model.h"

#include "base/folder.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char here[1024], offered[1024];

static void start(model *m)
{
    static const char *const folders[] = {"model", "model/maps", "model2", "private"};
    static const char *const pictures[] = {"model/maps/a.png", "model2/a.png", "private/a.png"};
    REQUIRE(getcwd(here, sizeof here));
    for (int i = 0; i < 4; i++) {
        gobo_path_remove(folders[i]);
        REQUIRE(gobo_folder_make(folders[i], NULL));
    }
    model_start_triangle(m);
    model_set(m, PRIMITIVE "material", "0");
    model_set(m, "materials/0", "{'emissiveTexture': {'index': 0}}");
    for (uint32_t i = 0; i < 3; i++)
        model_texture(m, i, pictures[i], "", (unsigned char[]){1, 2, 3, 4}, 1);
    REQUIRE(!symlink("../private", "model/door") &&
            !symlink("../private/a.png", "model/link.png") &&
            !symlink("maps/a.png", "model/near.png"));
}

static bool load(model *m, const char *path, const char *allowed)
{
    gobo_scene_release(m->scene);
    m->scene =
        gobo_scene_load(path,
                        &(gobo_scene_options){.size = sizeof(gobo_scene_options),
                                              .allowed_folders = (const char *[]){allowed, NULL},
                                              .folder_to_allow = offered,
                                              .folder_to_allow_room = sizeof offered},
                        &m->error);
    return m->scene != NULL;
}

/* Whether a model in model/ gets its texture from `uri`, in which @ stands for the current folder.
 */
static bool reads(model *m, const char *uri, const char *allowed)
{
    char json[2048];
    int before = (int)strcspn(uri, "@");
    snprintf(json, sizeof json, "'%.*s%s%s'", before, uri, uri[before] ? here : "",
             uri + before + (uri[before] != 0));
    model_set(m, "images/0/uri", json);
    return load(m, model_save(m, "model/a.glb"), allowed) &&
           gobo_scene_update(m->scene, NULL)->images.count == 1;
}

static void every_way_out_is_refused_until_it_is_allowed(void)
{
    static const char *const uris[] = {"../private/a.png",
                                       "maps/../../private/a.png",
                                       "%2e%2E%2fprivate/a.png",
                                       "..\\\\private\\\\a.png",
                                       "../PRIVATE/A.png",
                                       "@/private/a.png",
                                       "file://@/private/a.png",
                                       "link.png",
                                       "door/a.png",
                                       "door/../private/a.png"};
    model m;
    start(&m);
    char folder[2048];
    snprintf(folder, sizeof folder, "%s/private", here);
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        CU_ASSERT(!reads(&m, uris[i], "model2") && !m.scene);
        CHECK_ERROR(&m.error, NOT_ALLOWED, "model/a.glb: images[0].uri: ");
        CHECK_CONTAINS(m.error.message, "/private/a.png is outside");
        CHECK_CONTAINS(m.error.message, "--allow");
        CU_ASSERT_STRING_EQUAL(offered, folder);
        CU_ASSERT(reads(&m, uris[i], folder) && !*offered);
    }
    CU_ASSERT(
        !reads(&m, "../model2/a.png", NULL)); /* its name only starts like the scene's folder */
    CU_ASSERT(reads(&m, "../model2/a.png", "/"));
    model_end(&m);
}

static void a_buffer_is_refused_too(void)
{
    model m;
    start(&m);
    test_write("private/a.bin", m.bytes, m.size);
    model_set(&m, "buffers/0/uri", "'../private/a.bin'");
    CU_ASSERT(!reads(&m, "near.png", NULL));
    CHECK_ERROR(&m.error, NOT_ALLOWED, "buffers[0].uri");
    CU_ASSERT(!gobo_scene_load("model/a.glb", NULL, NULL));
    CU_ASSERT(reads(&m, "near.png", "model/door"));
    model_end(&m);
}

static void paths_that_stay_inside_are_read(void)
{
    model m;
    start(&m);
    CU_ASSERT(reads(&m, "../model/maps/a.png", NULL));
    CU_ASSERT(reads(&m, "@/model/maps/a.png", NULL));
    CU_ASSERT(reads(&m, "near.png", NULL));
    REQUIRE(!symlink("../model", "model2/alias"));
    CU_ASSERT(load(&m, "model2/alias/a.glb", NULL));
    model_end(&m);
}

static void a_scene_remembers_its_folders(void)
{
    model m;
    start(&m);
    REQUIRE(reads(&m, "link.png", "private/"));
    const char *const *folders = gobo_scene_allowed_folders(m.scene);
    CU_ASSERT(!strncmp(folders[0], here, strlen(here)) && !folders[1]);
    gobo_scene_options options = gobo_scene_load_options(m.scene);
    gobo_scene *again = gobo_scene_load("model/a.glb", &options, NULL);
    CU_ASSERT_PTR_NOT_NULL(again);
    gobo_scene_release(again);

    CU_ASSERT(!reads(&m, "near.png", "privet"));
    CHECK_ERROR(&m.error, NOT_FOUND, "privet");
    model_end(&m);
}

TEST_MAIN(TEST(every_way_out_is_refused_until_it_is_allowed), TEST(a_buffer_is_refused_too),
          TEST(paths_that_stay_inside_are_read), TEST(a_scene_remembers_its_folders))
