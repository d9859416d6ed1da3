// Numbers the invocations of gobo_kernel_run, which spreads large counts over Z.
const uint GROUPS_PER_LAYER = 32768;

uint thread_index()
{
    return (gl_WorkGroupID.z * GROUPS_PER_LAYER + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
}
