/* Queries that choose objects by name or by `extras`. */
#include "suite.h"

#include "scene/scene.h"

#include <string.h>

/* Four objects, in this order. Each is a triangle at the origin. */
enum {
    TRUNK = 1 << 0,
    LEAVES = 1 << 1,
    ROCK = 1 << 2,
    ODD = 1 << 3,
    ALL = 15
};

static const char file[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 3, 4]}],"
    " \"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "
    "\"VEC3\"}],"
    " \"materials\": [{\"name\": \"Bark\"}, {\"name\": \"Leaf\", \"extras\": {\"wind\": 0.5}}],"
    " \"meshes\": [{\"name\": \"Stem\", \"extras\": {\"tags\": [\"wood\", 7]},"
    "   \"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]},"
    "  {\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 1}]}],"
    " \"nodes\": [{\"name\": \"Tree.001\", \"children\": [1, 2], \"extras\": {\"game\": {\"kind\": "
    "\"plant\"}}},"
    "  {\"name\": \"Trunk\", \"mesh\": 0}, {\"mesh\": 1},"
    "  {\"name\": \"R\\u00f4che\", \"mesh\": 0, \"extras\": {\"wind\": false, \"a.b\": true}},"
    "  {\"name\": \"a, b*=c\", \"mesh\": 0, \"extras\": \"text\"}]}";

static gobo_scene *load(void)
{
    gobo_scene *scene = gobo_scene_load(test_write_text("named.gltf", file), NULL, NULL);
    REQUIRE(scene && gobo_scene_update(scene, NULL));
    return scene;
}

static void terms_choose_as_documented(void)
{
    static const struct {
        const char *query;
        uint64_t chosen;
    } cases[] = {
        {"*", ALL},
        {"Trunk", TRUNK},
        {"tree*", TRUNK | LEAVES},
        {"Tree", 0},
        {" NODE = Tree.00? ", TRUNK | LEAVES},
        {"R?che", ROCK},
        {"*r*e*1", TRUNK | LEAVES},
        {"a\\, b\\*\\=c", ODD},
        {"mesh=stem", TRUNK | ROCK | ODD},
        {"material=Leaf, Rôche", LEAVES | ROCK},
        {"!Trunk", ALL - TRUNK},
        {"!material=Leaf,Tree*", TRUNK},
        {"extras.wind", LEAVES},
        {"extras.wind=0.50", LEAVES},
        {"extras.wind=false", ROCK},
        {"extras.wind=*", LEAVES | ROCK},
        {"extras.game.kind=pl*", TRUNK | LEAVES},
        {"extras.a.b", ROCK},
        {"extras.tags=wood, !extras.a.b", TRUNK | ODD},
        {"extras.tags=7", TRUNK | ROCK | ODD},
    };
    gobo_scene *scene = load();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t bits = UINT64_MAX;
        uint32_t count;
        REQUIRE(gobo_scene_select(scene, cases[i].query, &bits, 64, &count, NULL));
        test_near((double)bits, (double)cases[i].chosen, 0, cases[i].query, __FILE__, __LINE__);
    }
    gobo_scene_release(scene);
}

static void mistakes_are_named(void)
{
    static char long_query[5000];
    uint32_t count;
    gobo_error error;
    CU_ASSERT_FALSE(gobo_scene_select(NULL, "a,,b", NULL, 0, &count, &error));
    CHECK_ERROR(&error, MALFORMED, "empty term");
    CU_ASSERT_FALSE(gobo_scene_select(NULL, "materail=a", NULL, 0, &count, &error));
    CHECK_ERROR(&error, MALFORMED, "found 'materail'");
    memset(long_query, '*', sizeof long_query - 1);
    CU_ASSERT_FALSE(gobo_scene_select(NULL, long_query, NULL, 0, &count, &error));
    CHECK_ERROR(&error, LIMIT, "4095 bytes");
}

/* Any text is refused or chooses some of the objects, and ! then chooses just the others. */
static void random_queries_are_safe(void)
{
    static const char *const pieces[] = {"*", "?",    "\\",      " ",     "=", ".", "e",   "\xc3",
                                         "r", "mesh", "extras.", "Trunk", "!", ",", "wind"};
    const uint32_t all_pieces = sizeof pieces / sizeof *pieces;
    gobo_scene *scene = load();
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        char query[80] = "!";
        size_t length = 1;
        for (uint64_t left = test_random(&seed) % 8; left; left--)
            length += (size_t)snprintf(query + length, sizeof query - length, "%s",
                                       pieces[test_random(&seed) % all_pieces]);
        uint64_t bits, others;
        uint32_t count;
        if (!gobo_scene_select(scene, query + 1, &bits, 64, &count, NULL))
            continue;
        REQUIRE(bits <= ALL);
        if (!strpbrk(query + 1, "!,"))
            REQUIRE(gobo_scene_select(scene, query, &others, 64, &count, NULL) &&
                    others == ALL - bits);
    }
    gobo_scene_release(scene);
}

TEST_MAIN(TEST(terms_choose_as_documented), TEST(mistakes_are_named), TEST(random_queries_are_safe))
