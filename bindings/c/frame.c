// benches/frame.rs through C. bindings/frame runs it, in the repository's root.
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "moirai.h"

#define STEPS 2000
#define SIDE 256
#define NUMBER(n) ((MoiraiValue){.kind = MOIRAI_KIND_NUMBER, .number = (n)})
#define ENTITY(type, id) ((MoiraiValue){.kind = MOIRAI_KIND_ENTITY, .number = (id), .text = {type, sizeof type - 1}})
// Prints the median of nine rounds. `at` counts through them all.
#define TIME(work_name, count, work) \
    do { \
        double rounds[9]; \
        for (uint64_t round = 0, at = 0; round < 9; round++) { \
            double begun = micros(); \
            for (; at < (round + 1) * (count); at++) work; \
            rounds[round] = (micros() - begun) / (count); \
        } \
        qsort(rounds, 9, sizeof *rounds, compare); \
        printf("%s\t%s\t%.2f\n", name, work_name, rounds[4]); \
    } while (0)

static void ok(MoiraiStatus status) {
    if (status) fputs(moirai_last_error()->text.bytes, stderr), exit(1);
}

static double micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static size_t read_file(const char *folder, const char *name, const char *extension, char *bytes, size_t room) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, extension);
    FILE *file = fopen(path, "rb");
    if (!file) perror(path), exit(1);
    size_t length = fread(bytes, 1, room, file);
    fclose(file);
    return length;
}

// Only a story's own file imports.
static void find_import(void *context, const char *importer, const char *path, MoiraiFile *file) {
    static char bytes[1 << 20];
    (void)context, (void)importer;
    ok(moirai_file_provide(file, path, bytes, read_file("stories", path, "", bytes, sizeof bytes)));
}

static void frame(const char *name, const char *param) {
    static char text[1 << 20];
    static double slices[1 << 20];
    static MoiraiValue tiles[SIDE * SIDE][4];
    size_t length = read_file("stories", name, ".moi", text, sizeof text), count = 0;
    length += read_file("benches", "frame", ".moi", text + length, sizeof text - length);
    MoiraiLoadOptions options = {.params = &param, .param_count = param != NULL, .find_import = find_import};
    MoiraiStory *story;
    MoiraiWorld *world;
    ok(moirai_story_load(name, text, length, &options, &story));
    ok(moirai_world_new(story, 42, true, NULL, &world));
    ok(moirai_world_run(world, 450));
    ok(moirai_world_queue_years(world, 50));
    for (bool done = false; !done && count < sizeof slices / sizeof *slices;) {
        double begun = micros();
        ok(moirai_world_run_slice(world, STEPS, &done));
        slices[count++] = micros() - begun;
    }
    qsort(slices, count, sizeof *slices, compare);
    printf("%s\tslice, 99 in 100\t%.2f\n%s\tslice, longest\t%.2f\n", name, slices[count * 99 / 100], name, slices[count - 1]);
    ok(moirai_world_call(world, "arrive('Quentin Guest')"));

    MoiraiPrepared *give, *visit, *gifts, *welcome;
    ok(moirai_story_prepare_call(story, "give", &give));
    ok(moirai_story_prepare_call(story, "visit", &visit));
    ok(moirai_story_prepare_query(story, "$g.gifts + $n", (const char *[]){"g=Guest", "n=number"}, 2, &gifts));
    ok(moirai_story_prepare_draw(story, "Welcome", (const char *[]){"g=Guest", "who=string"}, 2, &welcome));
    MoiraiValue gift[] = {ENTITY("Guest", 1), NUMBER(1)}, greeting[] = {gift[0], {.kind = MOIRAI_KIND_TEXT, .text = {"Tom", 3}}};
    MoiraiBatch batch;
    MoiraiCalled called;
    MoiraiValue value;
    MoiraiText drawn;
    MoiraiWhy why;
    uint32_t people;
    ok(moirai_world_count(world, "Person", &people));
    ok(moirai_world_records(world, &batch));
    size_t records = batch.count;
    for (int at = 0; at < SIDE * SIDE; at++) {
        tiles[at][0] = NUMBER(at % SIDE), tiles[at][1] = NUMBER(at / SIDE);
        tiles[at][2] = (MoiraiValue){.kind = MOIRAI_KIND_FLOAT, .real = at / 7.0};
        tiles[at][3] = (MoiraiValue){.kind = MOIRAI_KIND_BOOL, .number = at % 3 == 0};
    }
    const char *const properties[] = {"x", "y", "height", "wet"};

#define PERSON (1 + at * 7919 % people)
#define DEED ok(moirai_world_call_with(world, visit, &ENTITY("Person", PERSON), 1, &called))
#define GIVE ok(moirai_world_call_with(world, give, gift, 2, &called))
    TIME("records after a deed", 200, (DEED, ok(moirai_world_records_of(world, "Person", PERSON, &batch))));
    TIME("causes after a deed", 200, (DEED, ok(moirai_world_why(world, 1 + at * 7919 % records, 12, &why))));
    TIME("prepared query", 10000, ok(moirai_world_ask_with(world, gifts, gift, 2, &value)));
    TIME("prepared call", 10000, GIVE);
    TIME("query as text", 500, ok(moirai_world_query(world, "Guest:1.gifts + 1", &value)));
    TIME("call as text", 500, ok(moirai_world_call(world, "give(Guest:1, 1)")));
    TIME("draw after a call", 5000, (GIVE, ok(moirai_world_draw_with(world, welcome, greeting, 2, &drawn))));
    TIME("map of 256 by 256", 1, ok(moirai_world_create(world, "Tile", SIDE * SIDE, properties, 4, *tiles, &called)));
    moirai_world_free(world);
}

int main(void) {
    frame("realm", NULL);
    frame("nation", "people=100000");
}
