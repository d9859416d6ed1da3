/* What subject.c can be linked with. */
#ifdef HELPER_STATIC_TLS
static _Thread_local volatile int number __attribute__((tls_model("initial-exec")));
#else
static const int number = 100;
#endif

__attribute__((visibility("default"))) int subject_helper(void);

int subject_helper(void)
{
    return number;
}
