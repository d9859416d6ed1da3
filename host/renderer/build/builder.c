/* A task's `destroy` and its library's `close` may touch the context that its siblings share. So
 * builds are destroyed only here, between frames and while the build thread is idle. */
#include "renderer/build/builder.h"

#include "graph/graph_file.h"
#include "graph/missing.h"
#include "renderer/build/assemble.h"

#include <stdlib.h>
#include <string.h>

typedef struct gobo_job {
    gobo_recipe recipe;
    gobo_thread *thread;
    uint64_t edits; /* of the draft that it was made from */
    atomic_bool finished;
    gobo_build *build;
} gobo_job;

static bool is_in_flight(const gobo_engine *engine, const gobo_build *build)
{
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        if (engine->flights[i].frame && engine->flights[i].build == build)
            return true;
    return false;
}

static void destroy_retired(gobo_builder *builder, bool all)
{
    for (gobo_build **link = &builder->retired; *link;) {
        gobo_build *build = *link;
        if (!all && is_in_flight(builder->engine, build)) {
            link = &build->next_retired;
        } else {
            *link = build->next_retired;
            gobo_engine_destroy_build(build);
        }
    }
}

void gobo_builder_sweep(gobo_builder *builder)
{
    if (!builder->job)
        destroy_retired(builder, false);
}

static void work(void *user)
{
    gobo_job *job = user;
    job->build = gobo_assemble(&job->recipe);
    job->finished = true;
}

static bool prepare(gobo_builder *builder, const gobo_proposal *proposal, gobo_recipe *recipe,
                    gobo_error *error)
{
    gobo_draft *draft = builder->draft;
    gobo_document *document = proposal->document ? proposal->document : draft->document;
    if (proposal->document && !gobo_document_inherit(document, draft->document))
        return gobo_error_memory(error);
    if (!gobo_world_sync(builder->engine->world, document->fallback_sun, &recipe->shape, error))
        return false;
    gobo_draft_number(draft, document);
    if (draft->setup.max_resolution == 0) /* the program has not set a resolution */
        draft->setup.max_resolution = 1;
    gobo_setup_copy(&recipe->setup, &draft->setup);
    recipe->engine = builder->engine;
    recipe->is_trial = proposal->is_trial;
    recipe->basis = (gobo_build_basis){
        .catalog = proposal->catalog ? proposal->catalog : gobo_modules_catalog(builder->modules),
        .previous = builder->live,
        .changed_files = proposal->changed_files,
        .changed_file_count = proposal->changed_file_count,
        .faults = builder->faults,
        .lenient = proposal->lenient,
        .time = draft->time,
        .hurried = proposal->catalog || proposal->document || proposal->changed_file_count,
    };
    return (recipe->document = gobo_document_copy(document)) || gobo_error_memory(error);
}

/* Waits for the job, and returns its build, which may have failed. NULL if it made none. */
static gobo_build *end_job(gobo_builder *builder)
{
    gobo_job *job = builder->job;
    gobo_thread_join(job->thread);
    builder->engine->runtime.building = false;
    gobo_build *build = job->build;
    gobo_document_destroy(job->recipe.document);
    gobo_setup_clear(&job->recipe.setup);
    free(job);
    builder->job = NULL;
    return build;
}

static void cancel_job(gobo_builder *builder)
{
    if (!builder->job)
        return;
    builder->job->recipe.cancel = true;
    gobo_engine_destroy_build(end_job(builder));
}

static bool start_job(gobo_builder *builder, const gobo_proposal *proposal, gobo_error *error)
{
    gobo_builder_sweep(builder);
    gobo_job *job = builder->job = calloc(1, sizeof *job);
    if (!job)
        return gobo_error_memory(error);
    job->edits = builder->draft->edits;
    builder->engine->runtime.building = true;
    if (prepare(builder, proposal, &job->recipe, error) &&
        ((job->thread = gobo_thread_start(work, job)) ||
         gobo_error_as(error, MEMORY, "cannot start a build: out of memory or threads")))
        return true;
    cancel_job(builder);
    return false;
}

static void forget_faults(gobo_builder *builder)
{
    builder->faults = NULL;
    gobo_arena_free(&builder->fault_arena);
}

/* Waits for the job, and switches to its build. The proposal's document then becomes the draft. If
 * it fails and leaves `faults`, another attempt is due. */
static bool finish_job(gobo_builder *builder, gobo_proposal *proposal, gobo_error *error)
{
    gobo_build *build = end_job(builder);
    const gobo_fault *fault =
        build && build->failed ? gobo_build_fault(build, &builder->fault_arena) : NULL;
    if (fault)
        builder->faults = fault;
    else
        forget_faults(builder);
    if (!build)
        return gobo_error_memory(error);
    if (build->failed) {
        gobo_error_copy(error, &build->error);
        gobo_engine_destroy_build(build);
        return false;
    }
    if (proposal->document) {
        gobo_document_destroy(builder->draft->document);
        builder->draft->document = proposal->document;
        proposal->document = NULL;
    }
    gobo_draft_accept(builder->draft, build);
    gobo_build_follow_keys(build, builder->draft->time);
    gobo_build_begin_running(build, &builder->engine->failed, &builder->engine->error);
    if (builder->live) {
        builder->live->next_retired = builder->retired;
        builder->retired = builder->live;
    }
    builder->live = build;
    memcpy(&builder->tried_shape, build->world_shape, sizeof builder->tried_shape);
    return true;
}

static bool is_same_shape(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(gobo_world_shape)) == 0;
}

bool gobo_builder_update(gobo_builder *builder, bool retry, gobo_error *error)
{
    gobo_draft *draft = builder->draft;
    gobo_world_shape shape;
    gobo_builder_sweep(builder);
    if (!gobo_world_sync(builder->engine->world, draft->document->fallback_sun, &shape, error))
        return false;
    if (!draft->dirty && (is_same_shape(&shape, builder->live->world_shape) ||
                          (!retry && is_same_shape(&shape, &builder->tried_shape))))
        return true;
    cancel_job(builder);
    gobo_proposal as_it_is = {0};
    forget_faults(builder);
    while (start_job(builder, &as_it_is, error)) {
        if (finish_job(builder, &as_it_is, error))
            return true;
        if (!builder->faults)
            break;
    }
    forget_faults(builder);
    /* If the running graph fails to build for a new scene, that is reported once. Later frames draw
     * the scene as well as the old build can. */
    if (!draft->dirty)
        memcpy(&builder->tried_shape, &shape, sizeof shape);
    gobo_draft_revert(draft);
    return false;
}

bool gobo_builder_try(gobo_builder *builder, gobo_document *document, gobo_error *error)
{
    gobo_logger *logger = &builder->engine->runtime.logger, loud = *logger;
    *logger = (gobo_logger){0};
    bool ok = start_job(builder, &(gobo_proposal){.document = document, .is_trial = true}, error);
    gobo_build *build = ok ? end_job(builder) : NULL;
    if (ok && (!build || build->failed))
        ok = build ? gobo_error_copy(error, &build->error) : gobo_error_memory(error);
    gobo_engine_destroy_build(build);
    *logger = loud;
    return ok;
}

bool gobo_builder_propose(gobo_builder *builder, const gobo_proposal *proposal)
{
    if (builder->proposal.done)
        return false;
    builder->proposal = *proposal;
    start_job(builder, proposal, NULL); /* if it cannot start, the next poll reports why */
    return true;
}

void gobo_builder_withdraw(gobo_builder *builder)
{
    cancel_job(builder);
    forget_faults(builder);
    gobo_document_destroy(builder->proposal.document);
    gobo_document_destroy(builder->proposal.base);
    builder->proposal = (gobo_proposal){0};
}

/* Brings the edits that were made since the proposal's file was read into its document. True if
 * there were any. */
static bool catch_up(gobo_proposal *proposal, const gobo_document *draft)
{
    if (!proposal->base || !gobo_text_equal(proposal->base->path, draft->path))
        return false;
    char *before = gobo_graph_file_text(proposal->base, NULL);
    char *now = gobo_graph_file_text(draft, NULL);
    gobo_document *base =
        before && now && strcmp(before, now) != 0 ? gobo_document_copy(draft) : NULL;
    free(before);
    free(now);
    if (!base)
        return false;
    gobo_document_merge(proposal->document, proposal->base, draft);
    gobo_document_destroy(proposal->base);
    proposal->base = base;
    return true;
}

uint32_t gobo_builder_poll(gobo_builder *builder)
{
    gobo_builder_sweep(builder);
    if (!builder->proposal.done)
        return 0;
    bool finished = builder->job && builder->job->finished;
    if (finished && (catch_up(&builder->proposal, builder->draft->document) ||
                     builder->job->edits != builder->draft->edits)) {
        cancel_job(builder);
        finished = false;
    }
    gobo_error error;
    bool started = builder->job || start_job(builder, &builder->proposal, &error);
    if (started && !finished)
        return GOBO_POLL_BUSY;
    bool built = started && finish_job(builder, &builder->proposal, &error);
    if (started && builder->faults)
        return GOBO_POLL_BUSY;
    gobo_proposal proposal = builder->proposal;
    gobo_builder_withdraw(builder);
    proposal.done(proposal.user, built ? NULL : &error);
    return built ? GOBO_POLL_CHANGED : 0;
}

void gobo_builder_close(gobo_builder *builder)
{
    gobo_builder_withdraw(builder);
    destroy_retired(builder, true);
    gobo_engine_destroy_build(builder->live);
    builder->live = NULL;
}
