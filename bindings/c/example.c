// Steps a world year by year, and prints its history as `moirai run` does. Usage: example STORY SEED YEARS
#define _DEFAULT_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "moirai.h"

// The bytes of a file, to be freed, or NULL with errno set.
static char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char *bytes = NULL, block[4096];
    FILE *copy = open_memstream(&bytes, length);
    for (size_t count; copy && (count = fread(block, 1, sizeof block, file)) > 0;) fwrite(block, 1, count, copy);
    if ((copy && fclose(copy)) || ferror(file)) free(bytes), bytes = NULL;
    fclose(file);
    return bytes;
}

// A path starts from the importer's folder, and a file is named by its full path.
static void find_import(void *context, const char *importer, const char *path, MoiraiFile *file) {
    (void)context;
    char joined[2 * PATH_MAX], name[PATH_MAX];
    const char *slash = path[0] == '/' ? NULL : strrchr(importer, '/');
    snprintf(joined, sizeof joined, "%.*s%s", slash ? (int)(slash + 1 - importer) : 0, importer, path);
    size_t length;
    char *bytes = realpath(joined, name) ? read_file(name, &length) : NULL;
    if (bytes) moirai_file_provide(file, name, bytes, length);
    else moirai_file_refuse(file, strerror(errno));
    free(bytes);
}

// Gathers output, since an fwrite for each piece would cost as much as making the history. NULL flushes it.
static void put(const char *bytes, size_t length) {
    static char buffer[1 << 16];
    static size_t used;
    if (!bytes || used + length > sizeof buffer) fwrite(buffer, 1, used, stdout), used = 0;
    if (length > sizeof buffer) fwrite(bytes, 1, length, stdout);
    else if (bytes) memcpy(buffer + used, bytes, length), used += length;
}

static void print_records(MoiraiWorld *world) {
    MoiraiBatch batch;
    moirai_world_records(world, &batch);
    const MoiraiDate *dates;
    size_t dated;
    moirai_world_dates(world, &dates, &dated);
    char year[24];
    int digits = 0;
    for (size_t at = 0; at < batch.count; at++) {
        const MoiraiRecord *record = &batch.records[at];
        if (at == 0 || record->year != record[-1].year) digits = sprintf(year, "%" PRId64 ": ", record->year);
        if (dated) {
            put(dates[at].line.bytes, dates[at].line.length);
            put(": ", 2);
        } else {
            put(year, digits);
        }
        put(record->line.bytes, record->line.length);
        put("\n", 1);
    }
}

int main(int argc, char **argv) {
    uint64_t seed, years;
    if (argc != 4 || moirai_seed(argv[2], &seed) || argv[3][0] == '-' || sscanf(argv[3], "%" SCNu64, &years) != 1) {
        fputs("usage: example STORY SEED YEARS\n", stderr);
        return 2;
    }
    char name[PATH_MAX];
    size_t length;
    char *bytes = realpath(argv[1], name) ? read_file(name, &length) : NULL;
    if (!bytes) return perror(argv[1]), 1;

    MoiraiLoadOptions options = {.find_import = find_import};
    MoiraiStory *story = NULL;
    MoiraiWorld *world = NULL;
    MoiraiStatus status = moirai_story_load(name, bytes, length, &options, &story);
    if (!status) status = moirai_world_new(story, seed, false, NULL, &world);
    // A run of no years is the start.
    for (uint64_t step = 0; !status && step <= years; step++) {
        status = moirai_world_run(world, step > 0);
        print_records(world);
    }
    put(NULL, 0);
    if (status) fputs(moirai_last_error()->text.bytes, stderr);

    moirai_world_free(world);
    moirai_story_free(story);
    free(bytes);
    return fflush(stdout) || ferror(stdout) || status;
}
