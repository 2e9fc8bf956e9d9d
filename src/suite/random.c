/* random.c: a digest of each test's calls and ledgers, in each run. */
#include "suite/random.h"

#include "base/notice.h"
#include "crypto/hash.h"
#include "suite/journal.h"

#include <time.h>

/* One more run shows a draw from many values. A toss of a coin needs several, which quick tests can afford. */
enum { MOST_RUNS = 10, SECONDS_FOR_RUNS = 3 };

struct digests {
    struct intern tests;
    LIST(uint64_t) values; /* each the sum of its threads', which start in any order */
};

static uint64_t digest_records(struct test_journal *journal) {
    uint8_t digest[HASH_SIZE] = {0};
    for (struct record record; test_journal_next(journal, &record);)
        hash_sha256_parts((struct span[]){SPAN_OF(digest), record_input(&record)}, 2, digest);
    uint64_t value;
    memcpy(&value, digest, sizeof value);
    return value;
}

static bool digest_tests(const struct suite_recording *recording, struct arena *arena, struct digests *digests,
                         struct error *error) {
    for (size_t i = 0; i < recording->journals.len; i++) {
        struct test_journal journal;
        bool opened = test_journal_open(&journal, recording->journals.items[i], arena, error);
        uint32_t number = intern_add(&digests->tests, arena, span_of_text(test_full_name(arena, &journal)));
        if (number == digests->values.len)
            LIST_PUSH(arena, &digests->values, 0);
        digests->values.items[number] += opened ? digest_records(&journal) : 0;
        if (!test_journal_close(&journal, error) || !opened)
            return false;
    }
    return true;
}

bool find_random_tests(struct recorder *recorder, const struct suite_recording *recording, word_list suspects,
                       struct intern *found, struct error *error) {
    struct arena scratch = {0};
    struct digests first = {0};
    bool ok = digest_tests(recording, &scratch, &first, error);
    time_t start = time(NULL);
    for (int run = 0; ok && run < MOST_RUNS && (!run || time(NULL) - start < SECONDS_FOR_RUNS); run++) {
        notice(NOTICE_PROGRESS, "running the tests again, to find those with random input");
        struct suite_recording again;
        struct digests other = {0};
        ok = recorder_repeat(recorder, suspects, &again, error) && digest_tests(&again, &scratch, &other, error);
        for (size_t i = 0; ok && i < other.values.len; i++) {
            uint32_t number = intern_find(&first.tests, other.tests.keys.items[i]);
            if (number == INTERN_ABSENT || first.values.items[number] != other.values.items[i])
                intern_add(found, recording->arena, other.tests.keys.items[i]);
        }
    }
    arena_free(&scratch);
    return ok;
}
