/* The built-in scene. */
#include "rig.h"

#include <math.h>

static void the_sun_stays_low_and_moves(void)
{
    gobo_scene *scene = gobo_scene_demo(RIG_ERROR);
    RIG_OK(scene);
    double pose[2][16];
    for (int i = 0; i < 2; i++) {
        gobo_scene_set_time(scene, 10.0 * i);
        RIG_OK(gobo_scene_get_world_matrix(scene, gobo_scene_find(scene, GOBO_SCENE_NODE, "sun"),
                                           pose[i], RIG_ERROR));
        /* Its +Z points at the sun, so this is the sine of the elevation. */
        CU_ASSERT(pose[i][9] > 0.1 && pose[i][9] < 0.65);
    }
    CU_ASSERT(fabs(pose[1][8] - pose[0][8]) > 0.05);
    gobo_scene_release(scene);
}

TEST_MAIN(TEST(the_sun_stays_low_and_moves))
