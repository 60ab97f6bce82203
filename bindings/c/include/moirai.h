/* Moirai: world histories from stories. cbindgen makes this file from bindings/c/src.
 *
 * Errors. A function that can fail returns a MoiraiStatus. Unless that is MOIRAI_STATUS_OK, its results are zeroed and
 * moirai_last_error() tells why. NULL is an error wherever it is not said to be allowed. Any other pointer must be
 * valid: a handle not yet freed, a string that ends in NUL, an array as long as its count.
 *
 * Text is UTF-8.
 *
 * Ownership. You own each MoiraiStory, MoiraiWorld, MoiraiPrepared, MoiraiSave and MoiraiCancel, and free them in any
 * order with their own functions. Nothing else is yours to free. What you pass in is not used once the call has
 * returned. What a moirai_world_ function gives out belongs to that world, and lasts until the same function is called
 * on it again or the world is freed.
 *
 * Threads. All but a world may be shared. A world serves one call at a time, on any thread.
 */

#ifndef MOIRAI_H
#define MOIRAI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended.
typedef enum MoiraiStatus {
    MOIRAI_STATUS_OK,
    // An argument is NULL, is not UTF-8, or names what does not exist. Nothing has changed.
    MOIRAI_STATUS_BAD_ARGUMENT,
    // A story, a save, a query, a call or a draw is wrong. A world can still run.
    MOIRAI_STATUS_REFUSED,
    // A fault of the story has stopped the world for good. It can still be read.
    MOIRAI_STATUS_FAULT,
    // The world was cancelled. It can still be read, but has stopped for good unless that was in a slice.
    MOIRAI_STATUS_CANCELLED,
    // A bug in Moirai. The world that it happened in can only be freed.
    MOIRAI_STATUS_PANIC,
} MoiraiStatus;

// Which fields of a `MoiraiValue` hold it.
typedef enum MoiraiKind {
    // A string, enum or reference that is null.
    MOIRAI_KIND_NULL,
    // `number` is 0 or 1.
    MOIRAI_KIND_BOOL,
    // `number`.
    MOIRAI_KIND_NUMBER,
    // `real`.
    MOIRAI_KIND_FLOAT,
    // `real`, from 0 to 100.
    MOIRAI_KIND_PERCENTAGE,
    // `text`.
    MOIRAI_KIND_TEXT,
    // `text`, as the value prints.
    MOIRAI_KIND_ENUM,
    // `text` is its type, and `number` its id.
    MOIRAI_KIND_ENTITY,
    // `items` and `count`: the members of a set, or the matches of an `each`.
    MOIRAI_KIND_LIST,
} MoiraiKind;

// What a `MoiraiChange` did.
typedef enum MoiraiEdit {
    // The entity came to be. `property` is empty.
    MOIRAI_EDIT_CREATED,
    // The property went from `before` to `after`.
    MOIRAI_EDIT_SET,
    // The set gained `after`.
    MOIRAI_EDIT_ADDED,
    // The set lost `before`.
    MOIRAI_EDIT_REMOVED,
} MoiraiEdit;

// What a `MoiraiAmendment` does, and which of its fields it reads.
typedef enum MoiraiAmend {
    // The entity `subject` has always had the name `text`. Give it as `Person:12`, or by a name that only it has had.
    MOIRAI_AMEND_RENAME,
    // The `record` has the `text`.
    MOIRAI_AMEND_REWORD,
    // `text` stands for `subject` in every record so far.
    MOIRAI_AMEND_REPLACE,
    // The `record` is secret.
    MOIRAI_AMEND_HIDE,
    // The `record` is public.
    MOIRAI_AMEND_REVEAL,
} MoiraiAmend;

// What has become of a tale.
typedef enum MoiraiTurn {
    // Its first step has happened, and it waits for its last.
    MOIRAI_TURN_OPENED,
    // Its last step has happened.
    MOIRAI_TURN_ENDED,
    // An `unless` has ended it, or its time has run out.
    MOIRAI_TURN_DROPPED,
} MoiraiTurn;

// A switch by which any thread cancels the worlds that were made with it.
typedef struct MoiraiCancel MoiraiCancel;

// The answer to an `import`.
typedef struct MoiraiFile MoiraiFile;

// A call, a query or a draw that is ready for any world of its story. Threads may share it.
typedef struct MoiraiPrepared MoiraiPrepared;

// A story that is ready to run.
typedef struct MoiraiStory MoiraiStory;

// One history of a story.
typedef struct MoiraiWorld MoiraiWorld;

// Text with its length in bytes. A NUL follows it.
typedef struct MoiraiText {
    const char *bytes;
    size_t length;
} MoiraiText;

// The day that a world has come to.
typedef struct MoiraiToday {
    int64_t year;
    // The days since the first of year 0.
    int64_t elapsed;
    // These three count from 1.
    uint32_t month;
    uint32_t day;
    uint32_t day_of_year;
    uint32_t days_in_year;
    struct MoiraiText month_name;
} MoiraiToday;

// A record's date.
typedef struct MoiraiDate {
    // As the story's `@date` printed it, or else the year.
    struct MoiraiText text;
    // That with no line breaks or control characters, as `moirai run` prints it.
    struct MoiraiText line;
    // For players: the year, if the `@date` reads a secret.
    struct MoiraiText public_text;
} MoiraiDate;

// An error or a warning. Lines and columns count from 1, and columns count characters.
typedef struct MoiraiDiagnostic {
    // A stable name for its kind, such as `unknown-type`.
    struct MoiraiText code;
    struct MoiraiText message;
    // What to write instead. It may be empty.
    struct MoiraiText help;
    // Empty, with the place 0, for what lies in no file.
    struct MoiraiText file;
    size_t line;
    size_t column;
    size_t end_line;
    size_t end_column;
    bool is_warning;
} MoiraiDiagnostic;

// Errors or warnings, as the command line prints them and as data.
typedef struct MoiraiReport {
    struct MoiraiText text;
    const struct MoiraiDiagnostic *diagnostics;
    size_t count;
} MoiraiReport;

// What a property holds, or a query gives. Fields that its kind does not use are 0 or empty.
typedef struct MoiraiValue {
    enum MoiraiKind kind;
    int64_t number;
    double real;
    struct MoiraiText text;
    const struct MoiraiValue *items;
    size_t count;
} MoiraiValue;

// Gives the result of a `@host` function in `answer`, which starts as null, or returns false to let its body serve. The
// `arguments` last until it returns, but the `text` of an entity as long as the world. Any text in the answer must last until just after. It is called on the thread
// that runs the world, cannot use that world, and must return normally.
typedef bool (*MoiraiFunction)(void *context,
                               const struct MoiraiValue *arguments,
                               size_t count,
                               struct MoiraiValue *answer);

// An entity, such as `Person:12`.
typedef struct MoiraiEntity {
    struct MoiraiText type_name;
    // From 1 within its type.
    uint32_t id;
} MoiraiEntity;

// What a call or an edit did.
typedef struct MoiraiCalled {
    // False if the event stopped, at a `pick` with no match and no `else` or at a write through `null`.
    bool completed;
    // With all that it set off: by type, and oldest first within one. Each `type_name` lasts as long as the world.
    const struct MoiraiEntity *created;
    size_t created_count;
} MoiraiCalled;

// What the records from one place in the story share. It lasts as long as the world.
typedef struct MoiraiOrigin {
    // The event or trigger.
    struct MoiraiText rule;
    const struct MoiraiText *tags;
    size_t tag_count;
} MoiraiOrigin;

// The bytes of a record's text, from `start` up to `end`, that stand for an entity.
typedef struct MoiraiLink {
    size_t start;
    size_t end;
    // Its `type_name` lasts as long as the world.
    struct MoiraiEntity entity;
} MoiraiLink;

// A sentence of the history.
typedef struct MoiraiRecord {
    // Its number in the history, from 1.
    uint64_t id;
    int64_t year;
    // 0 is noise, 1 is usual, and higher is a turning point.
    double weight;
    struct MoiraiText text;
    // The text with no line breaks or control characters, as `moirai run` prints it.
    struct MoiraiText line;
    const struct MoiraiOrigin *origin;
    // In the order of their starts. One may lie inside another.
    const struct MoiraiLink *links;
    size_t link_count;
    // Whether it is tagged `secret`, or prints a secret entity or property.
    bool is_secret;
} MoiraiRecord;

// What a world has told since it was last read.
typedef struct MoiraiBatch {
    const struct MoiraiRecord *records;
    size_t count;
    // What the story gave to `debug`.
    const struct MoiraiText *logs;
    size_t log_count;
} MoiraiBatch;

// One firing in a chain of causes.
typedef struct MoiraiCause {
    int64_t year;
    // Its event or trigger, or for a schedule block the one that scheduled it.
    struct MoiraiText rule;
} MoiraiCause;

// Why a record was made. It tells secrets too.
typedef struct MoiraiWhy {
    // As `moirai why` prints it.
    struct MoiraiText text;
    // The firing that made it, then the one that led to that, and so on.
    const struct MoiraiCause *causes;
    size_t count;
} MoiraiWhy;

// Something that has happened to a watched type or property.
typedef struct MoiraiChange {
    enum MoiraiEdit edit;
    int64_t year;
    struct MoiraiEntity entity;
    struct MoiraiText property;
    struct MoiraiValue before;
    struct MoiraiValue after;
} MoiraiChange;

// One argument of the event that wrote a record. It may be secret even where the record is not.
typedef struct MoiraiArgument {
    // The record's place in its batch.
    size_t record;
    // The parameter's, without `$`. It lasts as long as the world, as does the `text` of an entity.
    struct MoiraiText name;
    struct MoiraiValue value;
} MoiraiArgument;

// Finds what `import 'path'` means in the file named `importer`, and gives it to `moirai_file_provide`, or else gives
// the reason to `moirai_file_refuse`. It is called during the load, on the same thread, and must return normally.
typedef void (*MoiraiImport)(void *context, const char *importer, const char *path, struct MoiraiFile *file);

// Bounds that turn a runaway story into a fault. 0 means the default.
typedef struct MoiraiLimits {
    // The size of the story with its imports.
    uint64_t source_bytes;
    // How deep brackets, blocks and strings may nest. Loading recurses this deep on the caller's stack.
    uint64_t nesting;
    // How deep calls, and tables, may nest.
    uint64_t call_depth;
    // How many triggers may lead to one another.
    uint64_t cascade_depth;
    // The work of one year.
    uint64_t steps;
    // The length of one text.
    uint64_t text_bytes;
    // The memory of a world, and again that of its unread records.
    uint64_t memory_bytes;
} MoiraiLimits;

// How to load a story. Start from all zeros.
typedef struct MoiraiLoadOptions {
    // Each is `name=value`, and overrides one of the story's params.
    const char *const *params;
    size_t param_count;
    // Queries to prepare for `moirai_world_query`.
    const char *const *queries;
    size_t query_count;
    // If it is NULL, `import` is an error.
    MoiraiImport find_import;
    // What `find_import` is given.
    void *context;
    struct MoiraiLimits limits;
} MoiraiLoadOptions;

// What a saved world is to go on under. Start from all zeros.
typedef struct MoiraiResumption {
    // With `bytes` and `length`, a story as for `moirai_story_load`. If it is NULL, the save's own story goes on.
    const char *name;
    const void *bytes;
    size_t length;
    // The rules whose pending blocks are let go if they do not fit.
    const char *const *drop_pending;
    size_t drop_pending_count;
} MoiraiResumption;

// One way in which a story differs from the one that a world was saved under.
typedef struct MoiraiAdjustment {
    // `added`, `edited`, `renamed`, `converted`, `removed`, `returned`, `starts`, `moved` or `dropped`.
    struct MoiraiText change;
    // `type`, `property`, `enum`, `value`, `event`, `trigger`, `function`, `table`, `param` or `block`.
    struct MoiraiText kind;
    // As in `Person.alive`. A pending block goes by its rule.
    struct MoiraiText name;
    // All of that as a sentence.
    struct MoiraiText message;
} MoiraiAdjustment;

// The bytes of a save, which are yours until `moirai_save_free`.
typedef struct MoiraiSave {
    const uint8_t *bytes;
    size_t length;
} MoiraiSave;

// One change to how a past reads.
typedef struct MoiraiAmendment {
    enum MoiraiAmend kind;
    // Its id.
    uint64_t record;
    const char *subject;
    const char *text;
} MoiraiAmendment;

// A variable that a tale's steps have bound.
typedef struct MoiraiRole {
    // Without `$`.
    struct MoiraiText name;
    struct MoiraiValue value;
} MoiraiRole;

// A match of one of the story's `tale`s, as far as it has come.
typedef struct MoiraiTale {
    // It stays the same from turn to turn, and through a save.
    uint64_t id;
    enum MoiraiTurn turn;
    // The name of its `tale`.
    struct MoiraiText shape;
    // Its title if it has ended, and otherwise its heading.
    struct MoiraiText title;
    const struct MoiraiLink *links;
    size_t link_count;
    // The years of its first step, and of its last so far.
    int64_t from;
    int64_t to;
    const struct MoiraiRole *roles;
    size_t role_count;
    // Their ids, for `moirai_world_records_by_id`. Some may be secret where the tale is not.
    const uint64_t *records;
    size_t record_count;
    bool is_secret;
} MoiraiTale;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Runs the start if it has not run yet, and then that many days. The history is the same wherever a game stops. It is
// refused if the story has no `@calendar`.
enum MoiraiStatus moirai_world_run_days(struct MoiraiWorld *world, uint64_t days);

// The day on the story's clock. It is refused if the story has no `@calendar`.
enum MoiraiStatus moirai_world_today(struct MoiraiWorld *world, struct MoiraiToday *today);

// One date for each of the records that were last taken, which lasts as long as they do. If no `@date` has printed
// any of them, `count` is 0, and each one's date is its year.
enum MoiraiStatus moirai_world_dates(struct MoiraiWorld *world, const struct MoiraiDate **dates, size_t *count);

// Why this thread's last failed call failed, with at least one diagnostic, or NULL if none has. It lasts until the
// next one fails.
const struct MoiraiReport *moirai_last_error(void);

// Supplies the `@host` function of that name from now on, or with NULL no longer. A method goes by `Type.name`, and
// `$self` is its first argument. `context` must last as long as the function is supplied.
enum MoiraiStatus moirai_world_supply(struct MoiraiWorld *world,
                                      const char *name,
                                      MoiraiFunction function,
                                      void *context);

// Creates `count` entities of a type. `values` has one for each of `properties` for the first entity, then for the
// second, and so on. They are as for `moirai_world_call_with`, and a set takes a list. It is one firing in the history,
// after which the triggers run. One that faults or breaks a fate is undone, and refused.
enum MoiraiStatus moirai_world_create(struct MoiraiWorld *world,
                                      const char *type_name,
                                      size_t count,
                                      const char *const *properties,
                                      size_t property_count,
                                      const struct MoiraiValue *values,
                                      struct MoiraiCalled *called);

// Sets properties of `count` entities of one type, as `moirai_world_create` does. A set gets just the members given.
enum MoiraiStatus moirai_world_set(struct MoiraiWorld *world,
                                   const char *type_name,
                                   const uint32_t *ids,
                                   size_t count,
                                   const char *const *properties,
                                   size_t property_count,
                                   const struct MoiraiValue *values,
                                   struct MoiraiCalled *called);

// The records in which an entity takes part, if the history is kept. They take the place of those that were last taken,
// and the unread ones go on gathering.
enum MoiraiStatus moirai_world_records_of(struct MoiraiWorld *world,
                                          const char *type_name,
                                          uint32_t id,
                                          struct MoiraiBatch *batch);

// The records with these ids, which the history must hold. They take the place of those that were last taken, and the
// unread ones go on gathering.
enum MoiraiStatus moirai_world_records_by_id(struct MoiraiWorld *world,
                                             const uint64_t *ids,
                                             size_t count,
                                             struct MoiraiBatch *batch);

// Why the record with this id was made, if the history holds it. A chain of more than `most_steps` loses its middle.
enum MoiraiStatus moirai_world_why(struct MoiraiWorld *world,
                                   uint64_t record,
                                   size_t most_steps,
                                   struct MoiraiWhy *why);

// Prepares calls of an event, for `moirai_world_call_with`.
enum MoiraiStatus moirai_story_prepare_call(const struct MoiraiStory *story,
                                            const char *event,
                                            struct MoiraiPrepared **prepared);

// Prepares a query, for `moirai_world_ask_with`. Each of `variables` is a name and a type, as in `home=Town`.
enum MoiraiStatus moirai_story_prepare_query(const struct MoiraiStory *story,
                                             const char *query,
                                             const char *const *variables,
                                             size_t variable_count,
                                             struct MoiraiPrepared **prepared);

// Prepares draws from a table, for `moirai_world_draw_with`. The `variables` are as for a query.
enum MoiraiStatus moirai_story_prepare_draw(const struct MoiraiStory *story,
                                            const char *table,
                                            const char *const *variables,
                                            size_t variable_count,
                                            struct MoiraiPrepared **prepared);

// Frees what was prepared. It may be NULL.
void moirai_prepared_free(struct MoiraiPrepared *prepared);

// Runs a prepared event now. A value's text needs no NUL after it. Text stays text, whatever it holds, but that it
// may name the value of an enum. A number serves for a float or a percentage.
enum MoiraiStatus moirai_world_call_with(struct MoiraiWorld *world,
                                         const struct MoiraiPrepared *prepared,
                                         const struct MoiraiValue *values,
                                         size_t count,
                                         struct MoiraiCalled *called);

// Answers a prepared query. The `values` are as for a call, and `value` may not be one of them. If the answer is an
// entity, its `text` lasts as long as the world.
enum MoiraiStatus moirai_world_ask_with(struct MoiraiWorld *world,
                                        const struct MoiraiPrepared *prepared,
                                        const struct MoiraiValue *values,
                                        size_t count,
                                        struct MoiraiValue *value);

// Makes a prepared draw. The `values` are as for a call.
enum MoiraiStatus moirai_world_draw_with(struct MoiraiWorld *world,
                                         const struct MoiraiPrepared *prepared,
                                         const struct MoiraiValue *values,
                                         size_t count,
                                         struct MoiraiText *text);

// The year on the story's clock.
enum MoiraiStatus moirai_world_year(struct MoiraiWorld *world, int64_t *year);

// The names of the story's types, as a list.
enum MoiraiStatus moirai_world_types(struct MoiraiWorld *world, struct MoiraiValue *names);

// The names of a type's properties, as a list.
enum MoiraiStatus moirai_world_properties(struct MoiraiWorld *world, const char *type_name, struct MoiraiValue *names);

// How many entities a type has. Their ids run from 1 to that.
enum MoiraiStatus moirai_world_count(struct MoiraiWorld *world, const char *type_name, uint32_t *count);

// A property of an entity. Its `name` is always text.
enum MoiraiStatus moirai_world_get(struct MoiraiWorld *world,
                                   const char *type_name,
                                   uint32_t id,
                                   const char *property,
                                   struct MoiraiValue *value);

// Answers an expression, or lists the matches of an `each`. It changes nothing. A text that was among the `queries`
// of the load is answered at once. Any other is compiled first.
enum MoiraiStatus moirai_world_query(struct MoiraiWorld *world, const char *query, struct MoiraiValue *value);

// Watches these from now on, in place of what was watched. `Person` means that type's creations and all its
// properties, and `Person.alive` one property. Changes gather until they are taken.
enum MoiraiStatus moirai_world_watch(struct MoiraiWorld *world, const char *const *what, size_t count);

// Takes what has happened to the watched since the last time, in order.
enum MoiraiStatus moirai_world_changes(struct MoiraiWorld *world, const struct MoiraiChange **changes, size_t *count);

// Takes the records that have been made since the last time. They gather until they are taken.
enum MoiraiStatus moirai_world_records(struct MoiraiWorld *world, struct MoiraiBatch *batch);

// The arguments of all the records that were last taken, in order, which last as long as they do. A record from a
// trigger or a schedule block has none. Keep them from players.
enum MoiraiStatus moirai_world_arguments(struct MoiraiWorld *world,
                                         const struct MoiraiArgument **arguments,
                                         size_t *count);

// The world as a self-contained save. One that a fault or a cancel has stopped cannot be saved. One that has kept no
// history first runs its years again, and keeps it from then on. If that fails, the world is as it was.
enum MoiraiStatus moirai_world_save(struct MoiraiWorld *world, const uint8_t **bytes, size_t *length);

// The world that `moirai_world_save` saved, under its own story, with no unread records. It is
// `moirai_story_from_save` and then `moirai_world_resume`. `options` and `cancel` may be NULL.
enum MoiraiStatus moirai_world_restore(const void *bytes,
                                       size_t length,
                                       const struct MoiraiLoadOptions *options,
                                       bool keep_history,
                                       const struct MoiraiCancel *cancel,
                                       struct MoiraiWorld **world);

// Loads a story for a saved world to go on under, with the `options`' params in place of the saved ones. Each edit
// that would lose something of the world is an error. It runs nothing, but for a save of version 1. `resumption`,
// `options` and `cancel` may be NULL.
enum MoiraiStatus moirai_story_from_save(const void *save,
                                         size_t length,
                                         const struct MoiraiResumption *resumption,
                                         const struct MoiraiLoadOptions *options,
                                         const struct MoiraiCancel *cancel,
                                         struct MoiraiStory **story);

// How a story differs from the one that its save was made under. They last as long as the story.
enum MoiraiStatus moirai_story_adjustments(const struct MoiraiStory *story,
                                           const struct MoiraiAdjustment **adjustments,
                                           size_t *count);

// The saved world of a story from `moirai_story_from_save`. It goes on with `seed`, or with the save's if that is
// NULL. Its unread records are those of any new `@start` event. With `retell` the past ones come before them, and
// the history is kept. `cancel` may be NULL.
enum MoiraiStatus moirai_world_resume(const struct MoiraiStory *story,
                                      const uint64_t *seed,
                                      bool keep_history,
                                      bool retell,
                                      const struct MoiraiCancel *cancel,
                                      struct MoiraiWorld **world);

// The save as it would have been at the end of a year. It may run the years since the last edit before then.
// `limits` and `cancel` may be NULL.
enum MoiraiStatus moirai_save_rewind(const void *bytes,
                                     size_t length,
                                     int64_t year,
                                     const struct MoiraiLimits *limits,
                                     const struct MoiraiCancel *cancel,
                                     struct MoiraiSave *save);

// The save with changes to how its past reads. Each is to the past as those before it have left it. `limits` and
// `cancel` may be NULL.
enum MoiraiStatus moirai_save_amend(const void *bytes,
                                    size_t length,
                                    const struct MoiraiAmendment *amendments,
                                    size_t count,
                                    const struct MoiraiLimits *limits,
                                    const struct MoiraiCancel *cancel,
                                    struct MoiraiSave *save);

// Frees what `moirai_save_rewind` or `moirai_save_amend` gave, and zeroes it. It may be NULL, or zeroed.
void moirai_save_free(struct MoiraiSave *save);

// Adds years to the time that `moirai_world_run_slice` is to run, after the start if that has not run yet. Until all
// of it has, the world is paused.
enum MoiraiStatus moirai_world_queue_years(struct MoiraiWorld *world, uint64_t years);

// The same with days. It is refused if the story has no `@calendar`.
enum MoiraiStatus moirai_world_queue_days(struct MoiraiWorld *world, uint64_t days);

// Drops the queued time, but for the rest of the day that is under way, or with no calendar of the year.
enum MoiraiStatus moirai_world_clear_queue(struct MoiraiWorld *world);

// Runs the queued time for about so many steps, and tells whether all of it has run. The history does not depend on
// the slicing. A cancel ends only this slice, and so do unread records that pass the limit on memory.
enum MoiraiStatus moirai_world_run_slice(struct MoiraiWorld *world, uint64_t steps, bool *done);

// Whether queued time is left to run. Such a world can be read and queried, and drawn from if that uses nothing up.
// Calls, edits, watching anew and saving are refused, with the code `paused`.
enum MoiraiStatus moirai_world_is_paused(struct MoiraiWorld *world, bool *paused);

// Chooses whether a firing that faults is undone with all that it set off, and the year goes on. A fault in the start,
// and the limits on steps and memory, still stop the world. A save does not hold this choice.
enum MoiraiStatus moirai_world_survive_faults(struct MoiraiWorld *world, bool survives);

// The warnings that came with the records that were last taken, and as errors the faults that the world survived.
// Their texts are among that batch's logs too.
enum MoiraiStatus moirai_world_warnings(struct MoiraiWorld *world, struct MoiraiReport *warnings);

// From now on it keeps at least so many years of its history, and forgets older ones from time to time. `UINT64_MAX`
// forgets no more. One that has kept no history first runs its years again. A save does not hold this choice, and
// cannot be rewound once anything is forgotten.
enum MoiraiStatus moirai_world_keep_years(struct MoiraiWorld *world, uint64_t years);

// Checks and compiles a story, whose bytes are UTF-8, or UTF-16 with a byte order mark. Errors call it `name`.
// `options` may be NULL.
enum MoiraiStatus moirai_story_load(const char *name,
                                    const void *bytes,
                                    size_t length,
                                    const struct MoiraiLoadOptions *options,
                                    struct MoiraiStory **story);

// What is legal in the story, and probably a slip. It lasts as long as the story.
enum MoiraiStatus moirai_story_warnings(const struct MoiraiStory *story, const struct MoiraiReport **warnings);

// Frees a story. Its worlds live on. It may be NULL.
void moirai_story_free(struct MoiraiStory *story);

// Answers an import. Errors call the file `name`. A file is brought in once for each name, so always give one file
// the same name, such as its full path.
enum MoiraiStatus moirai_file_provide(struct MoiraiFile *file, const char *name, const void *bytes, size_t length);

// Says in a few words why an import cannot be read.
enum MoiraiStatus moirai_file_refuse(struct MoiraiFile *file, const char *reason);

// The seed that a 64-bit number or a word stands for, as after `--seed`.
enum MoiraiStatus moirai_seed(const char *text, uint64_t *seed);

// A text as a string for a call or a query, where it stays text whatever it holds. The result lasts until this
// thread quotes again.
enum MoiraiStatus moirai_quote(const char *text, struct MoiraiText *quoted);

// Watches the story's `tale`s from now on, in a world that keeps its history. It reads that once, to know which are
// open, so call it again for a restored world. News gathers until it is taken, and a save holds none.
enum MoiraiStatus moirai_world_watch_tales(struct MoiraiWorld *world);

// Takes what has become of tales since the last time, in order. Only one with an `open` line is told of as it opens
// or is dropped. There is none before `moirai_world_watch_tales`.
enum MoiraiStatus moirai_world_tale_news(struct MoiraiWorld *world, const struct MoiraiTale **tales, size_t *count);

// The tales that are open now, in the order of opening. It takes no news. Unless tales are watched, each call reads
// the whole history.
enum MoiraiStatus moirai_world_open_tales(struct MoiraiWorld *world, const struct MoiraiTale **tales, size_t *count);

// A world in which nothing has run yet. Without `keep_history` its memory follows its entities alone, but it knows
// entities only by their present names, and is slow to save the first time. `cancel` may be NULL.
enum MoiraiStatus moirai_world_new(const struct MoiraiStory *story,
                                   uint64_t seed,
                                   bool keep_history,
                                   const struct MoiraiCancel *cancel,
                                   struct MoiraiWorld **world);

// Frees a world, and all that it has given out. It may be NULL.
void moirai_world_free(struct MoiraiWorld *world);

// Runs the start if it has not run yet, and then that many years. After a fault the records up to it can be read.
enum MoiraiStatus moirai_world_run(struct MoiraiWorld *world, uint64_t years);

// Runs an event now, given as `event(arguments)`: `slay(Person:12, 'a wolf')`. One that faults is undone, and refused.
enum MoiraiStatus moirai_world_call(struct MoiraiWorld *world, const char *call);

// Draws from a table. Each of `variables` is `name=value` for its guards and holes, where a value is an entity if it
// is one's name or is like `Person:12`, and otherwise text. What a `@distinct` table gives is used up in this world.
enum MoiraiStatus moirai_world_draw(struct MoiraiWorld *world,
                                    const char *table,
                                    const char *const *variables,
                                    size_t variable_count,
                                    struct MoiraiText *text);

// A switch that is not yet set.
enum MoiraiStatus moirai_cancel_new(struct MoiraiCancel **cancel);

// Sets the switch. Its worlds stop within a few thousand steps, and do not run again unless that was in a slice.
enum MoiraiStatus moirai_cancel_set(const struct MoiraiCancel *cancel);

// Clears the switch, so that a world whose slice it has ended can go on.
enum MoiraiStatus moirai_cancel_reset(const struct MoiraiCancel *cancel);

// Frees a switch. It may be NULL.
void moirai_cancel_free(struct MoiraiCancel *cancel);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOIRAI_H */
