// Uses every function of the library, rightly and wrongly. bindings/test runs it under valgrind, in the repository's root.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "moirai.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == MOIRAI_STATUS_OK)
#define FAILS(call, status, part) \
    CHECK((call) == MOIRAI_STATUS_##status && strstr(moirai_last_error()->text.bytes, part))
#define NULLS(call, name) FAILS(call, BAD_ARGUMENT, "`" name "` is NULL")

static void check(bool holds, const char *written, int line) {
    if (holds) return;
    const MoiraiReport *error = moirai_last_error();
    fprintf(stderr, "test.c:%d: %s\nThe last error: %s\n", line, written, error ? error->text.bytes : "none");
    exit(1);
}

static bool is(MoiraiText text, const char *wanted) {
    return text.length == strlen(wanted) && strcmp(text.bytes, wanted) == 0;
}

static const char STORY[] =
    "import 'kinds.moi'\n"
    "param realm = 'Mercia'\n"
    "entity Town { prop size: number\n prop kind: Kind\n prop joy: percentage\n prop wards: [Town] }\n"
    "@frequency(1, EveryXYear, 1)\n@tag('birth')\n"
    "event found {\n"
    "    create Town $t: '{Name} {#Time.year}' { size := random(90), kind := Kind.Port, joy := 12.5 }\n"
    "    record('In {realm},\\n{$t} rises', 2, 'secret')\n"
    "}\n"
    "/// For the host.\n"
    "event annex($t: Town, $ward: Town, $n: number) {\n"
    "    debug('annexing')\n add($t.wards, $ward)\n set $t.size = 12 / $n\n var $unused = 1\n"
    "}\n"
    "/// For the host.\n"
    "table Cry { 'For {$t}!' }\n";
static const char KINDS[] = "enum Kind { Port, Fort }\ntable Name { 'Åby' }";
static const char *const QUERIES[] = {"count Town $t"};

static void find_import(void *context, const char *importer, const char *path, MoiraiFile *file) {
    ++*(int *)context;
    CHECK(strcmp(importer, "towns.moi") == 0);
    NULLS(moirai_file_provide(file, NULL, "", 0), "name");
    NULLS(moirai_file_refuse(file, NULL), "reason");
    if (strcmp(path, "kinds.moi") == 0) OK(moirai_file_provide(file, path, KINDS, strlen(KINDS)));
    else if (strcmp(path, "lost.moi") == 0) OK(moirai_file_refuse(file, "it sank"));
}

static MoiraiStatus load(const char *text, const char *param, MoiraiLimits limits, MoiraiStory **story) {
    int imports = 0;
    MoiraiLoadOptions options = {&param, param != NULL, QUERIES, text == STORY, find_import, &imports, limits};
    MoiraiStatus status = moirai_story_load("towns.moi", text, strlen(text), &options, story);
    CHECK(status || imports == 1);
    return status;
}

// A world outlives its story's handle.
static MoiraiWorld *towns(bool keep_history, MoiraiLimits limits, const MoiraiCancel *cancel) {
    MoiraiStory *story;
    MoiraiWorld *world;
    OK(load(STORY, "realm=Elmet", limits, &story));
    OK(moirai_world_new(story, 7, keep_history, cancel, &world));
    moirai_story_free(story);
    return world;
}

static const MoiraiLimits USUAL = {0};

static void errors_and_warnings_are_data(void) {
    MoiraiStory *story;
    CHECK(moirai_last_error() == NULL);
    FAILS(load("entity Town {}\nevent e { create Twon $t }", NULL, USUAL, &story), REFUSED, "Twon");
    const MoiraiDiagnostic *error = moirai_last_error()->diagnostics;
    CHECK(!story && moirai_last_error()->count == 1 && is(error->code, "unknown-type") && is(error->file, "towns.moi"));
    CHECK(error->line == 2 && error->column == 18 && error->end_column == 22 && strstr(error->help.bytes, "Town"));
    FAILS(load("import 'lost.moi'", NULL, USUAL, &story), REFUSED, "it sank");
    FAILS(load("import 'ignored.moi'", NULL, USUAL, &story), REFUSED, "gave no file");
    FAILS(load("caf\xe9", NULL, USUAL, &story), REFUSED, "not UTF-8");
    FAILS(load(STORY, "realm", USUAL, &story), BAD_ARGUMENT, "is not `name=value`");
    FAILS(load(STORY, "relm=x", USUAL, &story), REFUSED, "relm");
    FAILS(load(STORY, NULL, (MoiraiLimits){.source_bytes = 9}, &story), REFUSED, "size limit");
    FAILS(moirai_story_load("s", STORY, strlen(STORY), NULL, &story), REFUSED, "no files can be read");

    const MoiraiReport *warnings;
    OK(load(STORY, NULL, USUAL, &story));
    OK(moirai_story_warnings(story, &warnings));
    CHECK(warnings->count == 1 && warnings->diagnostics->is_warning && strstr(warnings->text.bytes, "$unused"));
    moirai_story_free(story);
}

static void records_last_until_more_are_taken(void) {
    MoiraiWorld *world = towns(false, USUAL, NULL);
    MoiraiBatch batch;
    OK(moirai_world_run(world, 2));
    OK(moirai_world_records(world, &batch));
    OK(moirai_world_run(world, 300));
    const MoiraiRecord *second = &batch.records[1];
    CHECK(batch.count == 2 && second->id == 2 && second->year == 2 && second->weight == 2 && second->is_secret);
    CHECK(is(second->text, "In Elmet,\nÅby 2 rises") && is(second->line, "In Elmet, Åby 2 rises"));
    CHECK(second->link_count == 1 && second->links->start == 10 && second->links->end == 16);
    CHECK(is(second->links->entity.type_name, "Town") && second->links->entity.id == 2);
    const MoiraiOrigin *origin = second->origin;
    OK(moirai_world_records(world, &batch));
    CHECK(batch.count == 300 && batch.records[299].links->entity.id == 302 && batch.records[0].origin == origin);
    CHECK(is(origin->rule, "found") && origin->tag_count == 2 && is(origin->tags[0], "birth"));
    OK(moirai_world_records(world, &batch));
    CHECK(batch.count == 0 && batch.log_count == 0);
    moirai_world_free(world);
}

static void a_world_is_read_called_watched_and_drawn_from(void) {
    MoiraiWorld *world = towns(true, USUAL, NULL);
    MoiraiValue value;
    MoiraiText text;
    MoiraiBatch batch;
    const MoiraiChange *changes;
    size_t count;
    uint32_t entities;
    int64_t year;
    OK(moirai_world_run(world, 3));
    CHECK(!moirai_world_year(world, &year) && year == 3);
    CHECK(!moirai_world_count(world, "Town", &entities) && entities == 3);
    CHECK(!moirai_world_types(world, &value) && value.count == 2 && is(value.items[1].text, "Town"));
    CHECK(!moirai_world_properties(world, "Town", &value) && value.count == 5 && is(value.items[1].text, "size"));
    CHECK(!moirai_world_get(world, "Town", 3, "name", &value) && is(value.text, "Åby 3"));
    CHECK(!moirai_world_get(world, "Town", 3, "kind", &value) && value.kind == MOIRAI_KIND_ENUM && is(value.text, "Port"));
    CHECK(!moirai_world_get(world, "Town", 3, "joy", &value) && value.kind == MOIRAI_KIND_PERCENTAGE && value.real == 12.5);
    FAILS(moirai_world_get(world, "Town", 4, "joy", &value), BAD_ARGUMENT, "there is no Town:4");
    FAILS(moirai_world_get(world, "Town", 0, "joy", &value), BAD_ARGUMENT, "there is no Town:0");
    FAILS(moirai_world_get(world, "Town", 1, "woe", &value), BAD_ARGUMENT, "no property `woe`");
    FAILS(moirai_world_count(world, "City", &entities), BAD_ARGUMENT, "no type `City`");

    OK(moirai_world_call(world, "annex(Town:1, Town:3, 1)"));
    OK(moirai_world_watch(world, (const char *[]){"Town"}, 1));
    OK(moirai_world_call(world, "annex(Town:1, 'Åby 2', 4)"));
    OK(moirai_world_run(world, 1));
    OK(moirai_world_changes(world, &changes, &count));
    CHECK(count > 3 && changes[0].edit == MOIRAI_EDIT_ADDED && changes[0].after.number == 2 && changes[0].year == 3);
    CHECK(is(changes[1].property, "size") && changes[1].before.number == 12 && changes[1].after.number == 3);
    CHECK(changes[2].edit == MOIRAI_EDIT_CREATED && changes[2].entity.id == 4 && changes[2].year == 4);
    CHECK(!moirai_world_records(world, &batch) && batch.log_count == 2 && is(batch.logs[0], "annexing"));
    CHECK(!moirai_world_get(world, "Town", 1, "wards", &value) && value.kind == MOIRAI_KIND_LIST && value.count == 2);
    // An argument may be what the same function gave out.
    CHECK(!moirai_world_get(world, value.items[0].text.bytes, value.items[0].number, "name", &value) && is(value.text, "Åby 3"));

    CHECK(!moirai_world_query(world, QUERIES[0], &value) && value.kind == MOIRAI_KIND_NUMBER && value.number == 4);
    CHECK(!moirai_world_query(world, "each Town $t: (id > 2)", &value) && value.count == 2 && value.items[1].number == 4);
    FAILS(moirai_world_query(world, "count City $c", &value), REFUSED, "City");
    FAILS(moirai_world_query(world, "1 / (Town:1.size - 3)", &value), REFUSED, "Town:1.size - 3");
    CHECK(!moirai_world_draw(world, "Cry", (const char *[]){"t=Town:2"}, 1, &text) && is(text, "For Åby 2!"));
    FAILS(moirai_world_draw(world, "Sigh", NULL, 0, &text), REFUSED, "no table `Sigh`");
    FAILS(moirai_world_call(world, "annex(Town:9, Town:1, 1)"), REFUSED, "Town:9");
    FAILS(moirai_world_call(world, "annex(Town:2, Town:1, 0)"), REFUSED, "12 / $n");
    CHECK(!moirai_world_get(world, "Town", 2, "wards", &value) && value.count == 0);
    CHECK(!moirai_world_run(world, 1) && !moirai_world_year(world, &year) && year == 5);
    moirai_world_free(world);
}

static void a_restored_world_goes_on_the_same(void) {
    MoiraiWorld *worlds[2] = {towns(false, USUAL, NULL)};
    const uint8_t *saves[2];
    size_t lengths[2];
    MoiraiBatch batch;
    OK(moirai_world_run(worlds[0], 5));
    OK(moirai_world_call(worlds[0], "annex(Town:1, Town:2, 5)"));
    OK(moirai_world_save(worlds[0], &saves[0], &lengths[0]));
    FAILS(moirai_world_restore(saves[0], lengths[0] - 1, NULL, false, NULL, &worlds[1]), REFUSED, "cut short");
    FAILS(moirai_world_restore(STORY, strlen(STORY), NULL, false, NULL, &worlds[1]), REFUSED, "not a Moirai save");
    OK(moirai_world_restore(saves[0], lengths[0], NULL, true, NULL, &worlds[1]));
    CHECK(!moirai_world_records(worlds[1], &batch) && batch.count == 0);
    for (int at = 0; at < 2; at++) {
        OK(moirai_world_run(worlds[at], 5));
        OK(moirai_world_save(worlds[at], &saves[at], &lengths[at]));
    }
    CHECK(lengths[0] == lengths[1] && memcmp(saves[0], saves[1], lengths[0]) == 0);
    moirai_world_free(worlds[0]);
    moirai_world_free(worlds[1]);
}

// The file lasts until the next is read.
static MoiraiText file(const char *path) {
    static char bytes[1 << 16];
    FILE *opened = fopen(path, "rb");
    CHECK(opened);
    size_t length = fread(bytes, 1, sizeof bytes, opened);
    CHECK(feof(opened) && !fclose(opened));
    return (MoiraiText){bytes, length};
}

// A world of first.moi, which holds the save until it is freed.
static MoiraiWorld *saved(uint64_t years, bool keep_history, MoiraiSave *save) {
    MoiraiText text = file("tests/embedding/patch/first.moi");
    MoiraiStory *story;
    MoiraiWorld *world;
    OK(moirai_story_load("tale.moi", text.bytes, text.length, NULL, &story));
    OK(moirai_world_new(story, 7, keep_history, NULL, &world));
    OK(moirai_world_run(world, years));
    OK(moirai_world_save(world, &save->bytes, &save->length));
    moirai_story_free(story);
    return world;
}

static void a_save_goes_on_under_another_story_seed_and_param(void) {
    MoiraiSave save;
    MoiraiWorld *first = saved(2, false, &save), *world;
    MoiraiText text = file("tests/embedding/patch/second.moi");
    MoiraiResumption patch = {.name = "tale.moi", .bytes = text.bytes, .length = text.length};
    MoiraiLoadOptions options = {.params = (const char *[]){"toll=9"}, .param_count = 1};
    MoiraiStory *story;
    FAILS(moirai_story_from_save(save.bytes, save.length, &patch, &options, NULL, &story), REFUSED, "omen");
    CHECK(!story && is(moirai_last_error()->diagnostics->code, "pending-block"));
    patch.drop_pending = (const char *[]){"omen"}, patch.drop_pending_count = 1;
    OK(moirai_story_from_save(save.bytes, save.length, &patch, &options, NULL, &story));

    const MoiraiAdjustment *all;
    size_t count, found = 0;
    OK(moirai_story_adjustments(story, &all, &count));
    for (const MoiraiAdjustment *it = all; it < all + count; it++) {
        found += is(it->change, "renamed") && is(it->kind, "property") && is(it->name, "Town.people");
        found += is(it->change, "dropped") && is(it->kind, "block") && strstr(it->message.bytes, "`omen`");
    }
    CHECK(found == 2);

    // The save's own seed changes nothing, and another changes only the future.
    const uint64_t *seeds[] = {NULL, &(uint64_t){7}, &(uint64_t){8}};
    MoiraiValue size, past, future[3];
    MoiraiBatch batch;
    OK(moirai_world_get(first, "Town", 2, "size", &size));
    for (size_t at = 0; at < 3; at++) {
        bool retell = at == 2;
        OK(moirai_world_resume(story, seeds[at], false, retell, NULL, &world));
        OK(moirai_world_run(world, 1));
        CHECK(!moirai_world_records(world, &batch) && batch.count == (retell ? 4 : 2));
        CHECK(is(batch.records->text, retell ? "Åby 1 rises, and asks 1" : "A plague comes"));
        CHECK(is(batch.records[batch.count - 1].text, "Åby 3 is founded, and asks 9"));
        CHECK(!moirai_world_get(world, "Town", 2, "people", &past) && past.number == size.number);
        OK(moirai_world_get(world, "Town", 3, "people", &future[at]));
        moirai_world_free(world);
    }
    CHECK(future[0].number == future[1].number && future[0].number != future[2].number);
    moirai_story_free(story);
    moirai_world_free(first);
}

static void a_save_is_rewound_and_amended(void) {
    MoiraiSave early, late, rewound, amended;
    MoiraiWorld *worlds[] = {saved(3, true, &early), saved(9, false, &late)}, *world;
    FAILS(moirai_save_rewind(late.bytes, late.length, 10, NULL, NULL, &rewound), REFUSED, "10");
    OK(moirai_save_rewind(late.bytes, late.length, 3, NULL, NULL, &rewound));
    CHECK(rewound.length == early.length && memcmp(rewound.bytes, early.bytes, early.length) == 0);

    MoiraiAmendment all[] = {
        {MOIRAI_AMEND_RENAME, 0, "Town:1", "Elmet"}, {MOIRAI_AMEND_REWORD, 2, NULL, "All is {quiet}"},
        {MOIRAI_AMEND_REPLACE, 0, "asks", "takes"},  {MOIRAI_AMEND_HIDE, 2, NULL, NULL},
        {MOIRAI_AMEND_HIDE, 3, NULL, NULL},          {MOIRAI_AMEND_REVEAL, 3, NULL, NULL},
    };
    FAILS(moirai_save_amend(rewound.bytes, rewound.length, &(MoiraiAmendment){.kind = MOIRAI_AMEND_HIDE, .record = 4}, 1, NULL, NULL, &amended),
          REFUSED, "no record 4");
    FAILS(moirai_save_amend("", 0, &(MoiraiAmendment){.kind = 99}, 1, NULL, NULL, &amended), BAD_ARGUMENT, "99 is no");
    NULLS(moirai_save_amend("", 0, &(MoiraiAmendment){.kind = MOIRAI_AMEND_REWORD}, 1, NULL, NULL, &amended), "text");
    OK(moirai_save_amend(rewound.bytes, rewound.length, all, 6, NULL, NULL, &amended));
    MoiraiStory *story;
    MoiraiBatch batch;
    OK(moirai_story_from_save(amended.bytes, amended.length, NULL, NULL, NULL, &story));
    OK(moirai_world_resume(story, NULL, false, true, NULL, &world));
    CHECK(!moirai_world_records(world, &batch) && batch.count == 3);
    CHECK(is(batch.records[0].text, "Elmet rises, and takes 1") && is(batch.records[1].text, "All is {quiet}"));
    CHECK(!batch.records[0].is_secret && batch.records[1].is_secret && !batch.records[2].is_secret);
    moirai_save_free(&amended);
    moirai_save_free(&amended);
    moirai_save_free(&rewound);
    moirai_story_free(story);
    moirai_world_free(world);
    moirai_world_free(worlds[0]);
    moirai_world_free(worlds[1]);
}

static void a_save_of_either_version_opens_unless_that_is_cancelled(void) {
    MoiraiSave save, rewound;
    MoiraiWorld *first = saved(9, true, &save), *world;
    MoiraiText old = file("tests/embedding/version-1.moisave");
    MoiraiCancel *cancel;
    MoiraiBatch batch;
    OK(moirai_cancel_new(&cancel));
    OK(moirai_world_restore(old.bytes, old.length, NULL, false, cancel, &world));
    CHECK(!moirai_world_records(world, &batch) && batch.count == 0);
    moirai_world_free(world);
    OK(moirai_cancel_set(cancel));
    FAILS(moirai_world_restore(old.bytes, old.length, NULL, false, cancel, &world), CANCELLED, "cancelled");
    FAILS(moirai_world_restore(save.bytes, save.length, NULL, false, cancel, &world), CANCELLED, "cancelled");
    FAILS(moirai_save_rewind(save.bytes, save.length, 5, NULL, cancel, &rewound), CANCELLED, "cancelled");
    moirai_cancel_free(cancel);
    moirai_world_free(first);
}

static void a_world_with_no_history_stays_small_and_survives_a_save_that_is_too_large(void) {
    const char *text = "entity N { prop n: number }\n@start event s { create N $n }\n"
                       "@frequency(1, EveryXYear, 1) event e { pick N $n\n repeat(100) { set $n.n = $n.n + 1 } }";
    MoiraiLoadOptions options = {.limits.memory_bytes = 1 << 20};
    MoiraiStory *story;
    MoiraiWorld *world;
    MoiraiSave save;
    OK(moirai_story_load("s", text, strlen(text), &options, &story));
    FAILS(moirai_world_resume(story, NULL, false, false, NULL, &world), BAD_ARGUMENT, "not loaded from a save");
    OK(moirai_world_new(story, 1, false, NULL, &world));
    OK(moirai_world_run(world, 3000));
    FAILS(moirai_world_save(world, &save.bytes, &save.length), REFUSED, "memory");
    OK(moirai_world_run(world, 1));
    moirai_world_free(world);
    moirai_story_free(story);
}

static MoiraiValue of(MoiraiKind kind, const char *text, int64_t number) {
    return (MoiraiValue){.kind = kind, .text = {text, strlen(text)}, .number = number};
}

static void what_is_prepared_takes_values(void) {
    MoiraiText text = file("tests/embedding/typed.moi");
    MoiraiStory *story;
    MoiraiWorld *world;
    MoiraiPrepared *enlist, *strongest, *hail;
    OK(moirai_story_load("typed.moi", text.bytes, text.length, NULL, &story));
    FAILS(moirai_story_prepare_call(story, "enlst", &enlist), REFUSED, "enlist");
    FAILS(moirai_story_prepare_query(story, "$n", (const char *[]){"n=int"}, 1, &strongest), REFUSED, "no type `int`");
    OK(moirai_story_prepare_call(story, "enlist", &enlist));
    OK(moirai_story_prepare_query(story, "if $p.might > $least { $p } else { $p.lord }", (const char *[]){"p=Person", "least=float"}, 2, &strongest));
    OK(moirai_story_prepare_draw(story, "Hail", (const char *[]){"who=string", "p=Person"}, 2, &hail));
    OK(moirai_world_new(story, 1, false, NULL, &world));
    moirai_story_free(story);

    MoiraiCalled called;
    MoiraiValue answer, tom = of(MOIRAI_KIND_ENTITY, "Person", 1), name = {.kind = MOIRAI_KIND_TEXT, .text = {"Tomb", 3}};
    MoiraiValue values[] = {name, tom, {.kind = MOIRAI_KIND_FLOAT, .real = 2.5}, of(MOIRAI_KIND_ENUM, "Man at arms", 0), of(MOIRAI_KIND_BOOL, "", 1)};
    OK(moirai_world_call_with(world, enlist, values, 5, &called));
    CHECK(called.completed && called.created_count == 1 && is(called.created->type_name, "Person") && called.created->id == 2);
    values[1] = (MoiraiValue){0};
    CHECK(!moirai_world_call_with(world, enlist, values, 5, &called) && !called.completed && called.created->id == 3);
    for (int least = 2; least < 4; least++) {
        OK(moirai_world_ask_with(world, strongest, (MoiraiValue[]){of(MOIRAI_KIND_ENTITY, "Person", 2), of(MOIRAI_KIND_NUMBER, "", least)}, 2, &answer));
        CHECK(answer.kind == MOIRAI_KIND_ENTITY && is(answer.text, "Person") && answer.number == 4 - least);
    }
    OK(moirai_world_draw_with(world, hail, (MoiraiValue[]){name, of(MOIRAI_KIND_ENTITY, "Person", 2)}, 2, &text));
    CHECK(is(text, "Tom hails Tom, a Man at arms"));

    values[1] = name;
    FAILS(moirai_world_call_with(world, enlist, values, 5, &called), REFUSED, "never taken for an entity");
    FAILS(moirai_world_call_with(world, hail, values, 5, &called), BAD_ARGUMENT, "is no call");
    FAILS(moirai_world_call_with(world, enlist, &(MoiraiValue){.kind = 99}, 1, &called), BAD_ARGUMENT, "99 is no");
    FAILS(moirai_world_ask_with(world, strongest, (MoiraiValue[]){of(MOIRAI_KIND_ENTITY, "Person", -1)}, 1, &answer), BAD_ARGUMENT, "no Person:-1");
    FAILS(moirai_world_draw_with(world, hail, (MoiraiValue[]){of(MOIRAI_KIND_TEXT, "\xff", 0)}, 1, &text), BAD_ARGUMENT, "not UTF-8");
    NULLS(moirai_world_call_with(world, NULL, NULL, 0, &called), "prepared");
    NULLS(moirai_world_call_with(world, enlist, NULL, 5, &called), "values");
    moirai_prepared_free(enlist);
    moirai_prepared_free(strongest);
    moirai_prepared_free(hail);
    moirai_prepared_free(NULL);
    moirai_world_free(world);
}

static void *run_for_ever(void *world) {
    FAILS(moirai_world_run(world, UINT64_MAX), CANCELLED, "cancelled");
    return NULL;
}

static void a_run_ends_at_a_limit_or_when_another_thread_cancels_it(void) {
    MoiraiCancel *cancel;
    pthread_t thread;
    const uint8_t *bytes;
    size_t length;
    OK(moirai_cancel_new(&cancel));
    MoiraiWorld *world = towns(false, USUAL, cancel);
    CHECK(pthread_create(&thread, NULL, run_for_ever, world) == 0);
    OK(moirai_cancel_set(cancel));
    moirai_cancel_free(cancel);
    CHECK(pthread_join(thread, NULL) == 0);
    FAILS(moirai_world_save(world, &bytes, &length), REFUSED, "has stopped");
    moirai_world_free(world);

    world = towns(false, (MoiraiLimits){.memory_bytes = 200000}, NULL);
    FAILS(moirai_world_run(world, UINT64_MAX), FAULT, "memory");
    moirai_world_free(world);
}

static void null_and_wrong_arguments_are_errors(void) {
    MoiraiWorld *world = towns(true, USUAL, NULL), *other;
    MoiraiStory *story;
    const MoiraiReport *report;
    const MoiraiChange *changes;
    const uint8_t *bytes;
    MoiraiValue value;
    MoiraiText text;
    MoiraiBatch batch;
    size_t count;
    uint32_t entities;
    uint64_t seed;
    int64_t year;
    CHECK(!moirai_seed(" 12 ", &seed) && seed == 12);
    FAILS(moirai_seed(" ", &seed), BAD_ARGUMENT, "a number or a word");
    FAILS(moirai_world_call(world, "\xff"), BAD_ARGUMENT, "`call` is not UTF-8");
    FAILS(moirai_story_load("s", "", SIZE_MAX, NULL, &story), BAD_ARGUMENT, "`bytes` cannot be");
    CHECK(!moirai_quote("it's {x}", &text) && is(text, "'it\\'s {{x}}'"));
    NULLS(moirai_quote(NULL, &text), "text");
    NULLS(moirai_seed(NULL, &seed), "text");
    NULLS(moirai_seed("1", NULL), "seed");
    NULLS(moirai_story_load(NULL, "", 0, NULL, &story), "name");
    NULLS(moirai_story_load("s", NULL, 1, NULL, &story), "bytes");
    NULLS(moirai_story_load("s", "", 0, NULL, NULL), "story");
    NULLS(moirai_story_load("s", "", 0, &(MoiraiLoadOptions){.param_count = 1}, &story), "params");
    NULLS(moirai_story_load("s", "", 0, &(MoiraiLoadOptions){.query_count = 1}, &story), "queries");
    NULLS(moirai_story_warnings(NULL, &report), "story");
    NULLS(moirai_story_warnings(NULL, NULL), "warnings");
    NULLS(moirai_file_provide(NULL, "s", "", 0), "file");
    NULLS(moirai_file_refuse(NULL, "no"), "file");
    NULLS(moirai_cancel_new(NULL), "cancel");
    NULLS(moirai_cancel_set(NULL), "cancel");
    NULLS(moirai_world_new(NULL, 0, false, NULL, &other), "story");
    NULLS(moirai_world_new(NULL, 0, false, NULL, NULL), "world");
    NULLS(moirai_world_restore(NULL, 1, NULL, false, NULL, &other), "bytes");
    NULLS(moirai_world_restore("", 0, NULL, false, NULL, NULL), "world");
    NULLS(moirai_story_from_save(NULL, 1, NULL, NULL, NULL, &story), "save");
    NULLS(moirai_story_from_save("", 0, &(MoiraiResumption){.bytes = " ", .length = 1}, NULL, NULL, &story), "name");
    NULLS(moirai_story_adjustments(NULL, NULL, &count), "adjustments");
    NULLS(moirai_world_resume(NULL, NULL, false, false, NULL, &other), "story");
    NULLS(moirai_save_rewind("", 0, 1, NULL, NULL, NULL), "save");
    NULLS(moirai_save_amend("", 0, NULL, 1, NULL, NULL, &(MoiraiSave){0}), "amendments");

    NULLS(moirai_world_run(NULL, 1), "world");
    NULLS(moirai_world_records(NULL, &batch), "world");
    NULLS(moirai_world_call(NULL, "e()"), "world");
    NULLS(moirai_world_draw(NULL, "Name", NULL, 0, &text), "world");
    NULLS(moirai_world_save(NULL, &bytes, &count), "world");
    NULLS(moirai_world_year(NULL, &year), "world");
    NULLS(moirai_world_types(NULL, &value), "world");
    NULLS(moirai_world_properties(NULL, "Town", &value), "world");
    NULLS(moirai_world_count(NULL, "Town", &entities), "world");
    NULLS(moirai_world_get(NULL, "Town", 1, "name", &value), "world");
    NULLS(moirai_world_query(NULL, "1", &value), "world");
    NULLS(moirai_world_watch(NULL, NULL, 0), "world");
    NULLS(moirai_world_changes(NULL, &changes, &count), "world");

    NULLS(moirai_world_records(world, NULL), "batch");
    NULLS(moirai_world_call(world, NULL), "call");
    NULLS(moirai_world_draw(world, NULL, NULL, 0, &text), "table");
    NULLS(moirai_world_draw(world, "Name", (const char *[]){NULL}, 1, &text), "variables[0]");
    NULLS(moirai_world_draw(world, "Name", NULL, 0, NULL), "text");
    NULLS(moirai_world_save(world, NULL, &count), "bytes");
    NULLS(moirai_world_save(world, &bytes, NULL), "length");
    NULLS(moirai_world_year(world, NULL), "year");
    NULLS(moirai_world_types(world, NULL), "names");
    NULLS(moirai_world_properties(world, NULL, &value), "type_name");
    NULLS(moirai_world_count(world, "Town", NULL), "count");
    NULLS(moirai_world_get(world, "Town", 1, NULL, &value), "property");
    NULLS(moirai_world_get(world, "Town", 1, "name", NULL), "value");
    NULLS(moirai_world_query(world, NULL, &value), "query");
    NULLS(moirai_world_watch(world, NULL, 1), "what");
    NULLS(moirai_world_changes(world, NULL, &count), "changes");
    moirai_story_free(NULL);
    moirai_world_free(NULL);
    moirai_cancel_free(NULL);
    moirai_save_free(NULL);
    OK(moirai_world_run(world, 1));
    moirai_world_free(world);
}

static void a_world_runs_by_days_and_dates_its_records(void) {
    static const char DAYS[] =
        "@calendar(2, 3) enum Moon { Wolf, Long_Night }\n"
        "@date('{day}\\n{month}{era}') singleton Time { @secret prop era: number }\n"
        "@frequency(1, EveryXDay, 1) event dawn { record('dawn') }\n";
    MoiraiStory *story;
    MoiraiWorld *world;
    MoiraiBatch batch;
    MoiraiToday today;
    const MoiraiDate *dates;
    size_t count;
    OK(moirai_story_load("days.moi", DAYS, strlen(DAYS), NULL, &story));
    OK(moirai_world_new(story, 1, false, NULL, &world));
    OK(moirai_world_run_days(world, 4));
    OK(moirai_world_today(world, &today));
    CHECK(today.year == 1 && today.month == 2 && today.day == 2 && is(today.month_name, "Long Night"));
    CHECK(today.elapsed == 8 && today.day_of_year == 4 && today.days_in_year == 5);
    OK(moirai_world_records(world, &batch));
    OK(moirai_world_dates(world, &dates, &count));
    OK(moirai_world_run_days(world, 100));
    CHECK(batch.count == 4 && count == 4 && is(dates[1].text, "2\nWolf0") && is(dates[1].line, "2 Wolf0"));
    CHECK(is(dates[1].public_text, "1") && !batch.records[1].is_secret);
    NULLS(moirai_world_today(world, NULL), "today");
    NULLS(moirai_world_dates(world, NULL, &count), "dates");
    moirai_world_free(world);
    moirai_story_free(story);

    static const char YEARS[] = "@start event dawn { record('dawn') }";
    OK(moirai_story_load("years.moi", YEARS, strlen(YEARS), NULL, &story));
    OK(moirai_world_new(story, 1, false, NULL, &world));
    FAILS(moirai_world_run_days(world, 1), REFUSED, "no calendar");
    FAILS(moirai_world_today(world, &today), REFUSED, "no calendar");
    OK(moirai_world_run(world, 1));
    OK(moirai_world_records(world, &batch));
    OK(moirai_world_dates(world, &dates, &count));
    CHECK(batch.count == 1 && count == 0);
    moirai_world_free(world);
    moirai_story_free(story);
}

#define NUMBER(n) {.kind = MOIRAI_KIND_NUMBER, .number = (n)}
#define TEXT(words) {.kind = MOIRAI_KIND_TEXT, .text = {words, sizeof words - 1}}
#define TILE(id) {.kind = MOIRAI_KIND_ENTITY, .number = (id), .text = {"Tile", 4}}

#define LIVE "tests/embedding/live.moi"
#define FEUD "tests/embedding/feud.moi"

static MoiraiWorld *world_of(const char *path, bool keep_history, const MoiraiCancel *cancel) {
    char text[4096];
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    MoiraiStory *story;
    MoiraiWorld *world;
    OK(moirai_story_load(path, text, length, NULL, &story));
    OK(moirai_world_new(story, 1, keep_history, cancel, &world));
    moirai_story_free(story);
    return world;
}

// It answers 13, at which the story faults, then leaves one question to the story, and then gives back its text.
static bool price(void *context, const MoiraiValue *arguments, size_t count, MoiraiValue *answer) {
    static int asked;
    CHECK(count == 2 && is(arguments[0].text, "grain") && arguments[1].number == 10 + (asked == 2));
    FAILS(moirai_world_run(context, 1), BAD_ARGUMENT, "is calling a function of yours");
    *answer = ++asked == 1 ? (MoiraiValue)NUMBER(13) : arguments[0];
    return asked != 2;
}

static void a_world_runs_in_slices_asks_the_game_and_survives_faults(void) {
    MoiraiCancel *cancel;
    MoiraiValue value;
    MoiraiBatch batch;
    MoiraiReport warnings;
    const MoiraiArgument *arguments;
    size_t count, slices = 0;
    bool done, paused;
    OK(moirai_cancel_new(&cancel));
    MoiraiWorld *world = world_of(LIVE, false, cancel);
    FAILS(moirai_world_supply(world, "prize", price, world), BAD_ARGUMENT, "no `@host` function `prize`");
    FAILS(moirai_world_queue_days(world, 1), REFUSED, "no calendar");
    OK(moirai_world_supply(world, "price", price, world));
    OK(moirai_world_survive_faults(world, true));
    OK(moirai_world_queue_years(world, 3));
    OK(moirai_cancel_set(cancel));
    FAILS(moirai_world_run_slice(world, 50, &done), CANCELLED, "cancelled");
    OK(moirai_cancel_reset(cancel));
    OK(moirai_world_is_paused(world, &paused));
    FAILS(moirai_world_call(world, "trade()"), REFUSED, "has time queued");
    for (; !done; slices++) {
        OK(moirai_world_query(world, "#Market.price", &value));
        OK(moirai_world_run_slice(world, 50, &done));
    }
    OK(moirai_world_records(world, &batch));
    OK(moirai_world_warnings(world, &warnings));
    OK(moirai_world_arguments(world, &arguments, &count));
    CHECK(paused && slices > 10 && batch.count == 1 && is(batch.records->text, "grain sells at 11, or -500 a sack"));
    CHECK(warnings.count == 2 && is(warnings.diagnostics[0].code, "division-by-zero"));
    CHECK(is(warnings.diagnostics[1].code, "bad-answer") && !warnings.diagnostics[1].is_warning);
    CHECK(count == 2 && arguments[1].record == 0 && is(arguments[1].name, "price") && arguments[1].value.number == 11);
    CHECK(is(arguments[0].name, "good") && is(arguments[0].value.text, "grain"));

    MoiraiWhy why;
    OK(moirai_world_supply(world, "price", NULL, NULL));
    OK(moirai_world_keep_years(world, 2));
    OK(moirai_world_why(world, 1, 9, &why));
    CHECK(why.count == 2 && why.causes[1].year == 2 && is(why.causes[1].rule, "trade") && strstr(why.text.bytes, "`sell`"));
    OK(moirai_world_call(world, "sell('grain', 20)"));
    OK(moirai_world_queue_years(world, UINT64_MAX));
    OK(moirai_world_run_slice(world, 20000, &done));
    OK(moirai_world_clear_queue(world));
    OK(moirai_world_run_slice(world, 20000, &done));
    FAILS(moirai_world_why(world, 1, 9, &why), BAD_ARGUMENT, "holds no record 1");
    CHECK(done);
    NULLS(moirai_world_run_slice(world, 1, NULL), "done");
    NULLS(moirai_cancel_reset(NULL), "cancel");
    moirai_world_free(world);
    moirai_cancel_free(cancel);
}

static void a_game_creates_and_sets_entities(void) {
    MoiraiWorld *world = world_of(LIVE, true, NULL);
    MoiraiCalled called;
    MoiraiValue value;
    MoiraiBatch batch;
    const char *const keys[] = {"x", "y", "ground"}, *const more[] = {"height", "near"};
    MoiraiValue cells[] = {NUMBER(0), NUMBER(0), TEXT("Grass"), NUMBER(1), NUMBER(0), TEXT("Deep Water")};
    OK(moirai_world_create(world, "Tile", 2, keys, 3, cells, &called));
    CHECK(called.created_count == 2 && called.created[1].id == 2 && is(called.created[1].type_name, "Tile"));
    FAILS(moirai_world_create(world, "Tile", 2, keys, 3, cells, &called), REFUSED, "has this key already");
    MoiraiValue near[] = {TILE(1), TILE(2)}, row[] = {NUMBER(-1), {.kind = MOIRAI_KIND_LIST, .items = near, .count = 2}};
    OK(moirai_world_set(world, "Tile", (uint32_t[]){2}, 1, more, 2, row, &called));
    FAILS(moirai_world_set(world, "Tile", (uint32_t[]){0}, 1, more, 2, row, &called), REFUSED, "does not hold Tile:0");
    row[1].items = row;
    FAILS(moirai_world_set(world, "Tile", (uint32_t[]){2}, 1, more, 2, row, &called), BAD_ARGUMENT, "cannot hold a list");
    NULLS(moirai_world_set(world, "Tile", NULL, 1, more, 2, row, &called), "ids");
    NULLS(moirai_world_create(world, "Tile", 2, keys, 3, NULL, &called), "values");
    OK(moirai_world_get(world, "Tile", 2, "near", &value));
    OK(moirai_world_records_of(world, "Tile", 2, &batch));
    CHECK(value.count == 2 && batch.count == 2 && is(batch.records[1].text, "Tile 2 floods to 0.12"));
    FAILS(moirai_world_records_of(world, "Tile", 3, &batch), BAD_ARGUMENT, "there is no Tile:3");
    OK(moirai_world_records(world, &batch));
    CHECK(batch.count == 2);
    moirai_world_free(world);
}

static void a_game_hears_of_tales_and_the_open_ones_survive_a_save(void) {
    MoiraiWorld *first = world_of(FEUD, false, NULL), *world;
    const MoiraiTale *open, *again, *news;
    const uint8_t *save;
    MoiraiBatch batch;
    size_t count, length;
    FAILS(moirai_world_watch_tales(first), REFUSED, "keeps no history");
    FAILS(moirai_world_open_tales(first, &open, &count), REFUSED, "keeps no history");
    moirai_world_free(first);

    first = world_of(FEUD, true, NULL);
    OK(moirai_world_watch_tales(first));
    OK(moirai_world_run(first, 3));
    OK(moirai_world_call(first, "slay(Person:2, Person:1)"));
    OK(moirai_world_open_tales(first, &open, &count));
    CHECK(count == 1 && is(open->title, "Ödo lies unavenged") && open->role_count == 2);
    OK(moirai_world_tale_news(first, &news, &count));
    CHECK(count == 1 && news->turn == MOIRAI_TURN_OPENED && news->id == open->id);

    OK(moirai_world_save(first, &save, &length));
    OK(moirai_world_restore(save, length, NULL, true, NULL, &world));
    OK(moirai_world_open_tales(world, &again, &count));
    CHECK(count == 1 && again->id == open->id && is(again->title, open->title.bytes));
    OK(moirai_world_watch_tales(world));
    OK(moirai_world_run(world, 5));
    OK(moirai_world_call(world, "slay(Person:3, Person:2)"));
    OK(moirai_world_tale_news(world, &news, &count));
    CHECK(count == 2 && news->turn == MOIRAI_TURN_ENDED && news->id == open->id && is(news->shape, "revenge"));
    CHECK(is(news->title, "Ödo is avenged by Ada") && news->from == 3 && news->to == 8 && !news->is_secret);
    CHECK(news->link_count == 2 && news->links[1].start == 19 && news->links[1].entity.id == 3);
    CHECK(news->role_count == 3 && is(news->roles[2].name, "avenger") && news->roles[2].value.number == 3);
    OK(moirai_world_records_by_id(world, news->records, news->record_count, &batch));
    CHECK(batch.count == 2 && is(batch.records[0].text, "Wulf kills Ödo") && batch.records[1].year == 8);
    FAILS(moirai_world_records_by_id(world, (uint64_t[]){0}, 1, &batch), BAD_ARGUMENT, "holds no record 0");

    OK(moirai_world_run(world, 21));
    OK(moirai_world_call(world, "poison(Person:1, Person:3)"));
    OK(moirai_world_tale_news(world, &news, &count));
    CHECK(count == 2 && news->turn == MOIRAI_TURN_DROPPED && is(news->title, "Wulf lies unavenged") && news[1].is_secret);
    NULLS(moirai_world_tale_news(world, NULL, &count), "tales");
    NULLS(moirai_world_open_tales(world, &open, NULL), "count");
    moirai_world_free(first);
    moirai_world_free(world);
}

int main(void) {
    errors_and_warnings_are_data();
    records_last_until_more_are_taken();
    a_world_is_read_called_watched_and_drawn_from();
    a_restored_world_goes_on_the_same();
    a_save_goes_on_under_another_story_seed_and_param();
    a_save_is_rewound_and_amended();
    what_is_prepared_takes_values();
    a_save_of_either_version_opens_unless_that_is_cancelled();
    a_world_with_no_history_stays_small_and_survives_a_save_that_is_too_large();
    a_run_ends_at_a_limit_or_when_another_thread_cancels_it();
    a_world_runs_by_days_and_dates_its_records();
    a_world_runs_in_slices_asks_the_game_and_survives_faults();
    a_game_creates_and_sets_entities();
    a_game_hears_of_tales_and_the_open_ones_survive_a_save();
    null_and_wrong_arguments_are_errors();
    puts("C: all checks hold");
}
