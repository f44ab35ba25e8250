/* The table of answers that both fake libraries share. fakes/scenario.py writes it, one line for each query:
 *
 *     FUNCTION DEVICE ARGUMENT STATUS COUNT VALUE...
 *
 * Text is a list of bytes. Every call is appended to the log, so that a test can see what the probe asked.
 */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ANY = -1, HANG = -1, SEGFAULT = -2, MOST_VALUES = 160, MOST_ANSWERS = 4096 };

typedef struct {
    char function[64];
    long device, argument;
    int status, count;
    long long values[MOST_VALUES];
} Answer;

static FILE *open_in_folder(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("FAKE_DRIVER"), name);
    return fopen(path, mode);
}

static void log_call(const char *function) {
    FILE *log = open_in_folder("calls.log", "a");
    fprintf(log, "%s\n", function);
    fclose(log);
}

static int read_answer(FILE *file, Answer *a) {
    if (fscanf(file, "%63s %ld %ld %d %d", a->function, &a->device, &a->argument, &a->status, &a->count) != 5) return 0;
    for (int i = 0; i < a->count; i++)
        if (fscanf(file, "%lld", &a->values[i]) != 1) abort();
    return 1;
}

/* The answer for this very argument, else the one for any argument, else the status `otherwise`. */
static Answer ask(const char *function, long device, long argument, int otherwise) {
    static Answer table[MOST_ANSWERS];
    static int size;
    if (!size) {
        FILE *file = open_in_folder("answers.txt", "r");
        while (size < MOST_ANSWERS && read_answer(file, &table[size])) size++;
        fclose(file);
    }
    log_call(function);
    Answer found = {.status = otherwise};
    for (Answer *a = table; a < table + size; a++) {
        if (a->device != device || strcmp(a->function, function)) continue;
        if (a->argument == argument || a->argument == ANY) found = *a;
        if (a->argument == argument) break;
    }
    if (found.status == SEGFAULT) raise(SIGSEGV);
    while (found.status == HANG) pause();
    return found;
}

static int copy_bytes(Answer a, char *out) {
    for (int i = 0; i < a.count; i++) out[i] = (char)a.values[i];
    return a.status;
}
