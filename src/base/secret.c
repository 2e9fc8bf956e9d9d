/* secret.c: secrets are known by their shape. A checksum would miss the ones with a slip in them. */
#include "base/secret.h"

#include <ctype.h>
#include <strings.h>

/* A key has 56 characters. A message may have cut it short. */
enum { LEAST_KEY = 48, LEAST_PART_OF_KEY = 20, LEAST_PHRASE_WORDS = 11 };

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
static const char fences[] = "\"'="; /* what sets a phrase off from the flag, the JSON or the TOML that it is in */

/* The length of the key at `at`, or 0. Its version byte leaves four choices for the second character. */
static size_t key_length(const char *text, const char *at, size_t least) {
    if (at[0] != 'S' || at[1] < 'A' || at[1] > 'D' || (at > text && (isalnum((uint8_t)at[-1]) || at[-1] == '+')))
        return 0;
    size_t len = 0, capitals = 0;
    for (; isalnum((uint8_t)at[len]); len++)
        capitals += !islower((uint8_t)at[len]);
    return len >= least && capitals + 2 >= len ? len : 0;
}

/* The words of a phrase have 3 to 8 letters. These are the commonest such words of English that its list lacks. */
static bool may_be_in_phrase(const char *word, size_t len) {
    static const char *const others[] = {"the",  "and", "for", "are", "was",  "with", "not",  "but",  "his",   "her",
                                         "from", "has", "had", "our", "your", "its",  "were", "been", "their", "which"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strlen(others[i]) == len && strncasecmp(word, others[i], len) == 0)
            return false;
    return len >= 3 && len <= 8;
}

/* How many words there are up to the next quote or `=`, or 0 if one of them is in no phrase. */
static size_t count_phrase_words(const char *text) {
    size_t count = 0;
    for (size_t len; !strchr(fences, *(text += strspn(text, " \t\r\n,"))); text += len, count++)
        if (!may_be_in_phrase(text, len = strspn(text, letters)))
            return 0;
    return count;
}

bool secret_is_in(const char *text) {
    for (const char *at = strchr(text, 'S'); at; at = strchr(at + 1, 'S'))
        if (key_length(text, at, LEAST_KEY))
            return true;
    for (const char *at = text; *(at += strspn(at, fences)); at += strcspn(at, fences))
        if (count_phrase_words(at) >= LEAST_PHRASE_WORDS)
            return true;
    return false;
}

bool secret_is_among(const char *const *words, size_t count) {
    for (size_t i = 0, in_a_row = 0; i < count; i++) {
        in_a_row = count_phrase_words(words[i] + strspn(words[i], fences)) ? in_a_row + 1 : 0;
        if (secret_is_in(words[i]) || in_a_row >= LEAST_PHRASE_WORDS)
            return true;
    }
    return false;
}

void secret_blot(char *text) {
    for (char *at = strchr(text, 'S'); at; at = strchr(at + 1, 'S')) {
        size_t len = key_length(text, at, LEAST_PART_OF_KEY);
        memset(at + 1, '*', len ? len - 1 : 0);
    }
}
