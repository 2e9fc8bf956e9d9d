/* toml_test.c: TOML documents, and the JSON or the error that each gives. */
#include "base/toml.h"
#include "suite.h"

static const struct {
    const char *toml, *outcome;
} documents[] = {
    {"", "{}"},
    {"\xef\xbb\xbf# note\r\n\r\n a\t= 1 # one\r\nb=true", "{'a':1,'b':true}"},
    {"a = [5_000, +7, -0.5e+1_0, 0xff, 0o17, 0b11, 0]", "{'a':[5000,7,-0.5e10,255,15,3,0]}"},
    {"a = [1979-05-27 07:32:00Z, 07:32:00]", "{'a':['1979-05-27 07:32:00Z','07:32:00']}"},
    {"a = \"x\\t\\u00e9#\"\nb = 'c:\\d'\nc = ''", "{'a':'x\\t\xc3\xa9#','b':'c:\\\\d','c':''}"},
    {"a = \"\"\"\r\nx\r\ny \\\r\n  \r\n z\"\"\"\"\nb = '''\\n'''", "{'a':'x\\ny z\\'','b':'\\\\n'}"},
    {"a = [ # first\n 'x',\n {n = 1, m.k = []},\n]", "{'a':['x',{'n':1,'m':{'k':[]}}]}"},
    {"[f . \"a::b\"]\nx = 1\n[f.c]\n[f]\ny.z = 2\ny.w = 3", "{'f':{'a::b':{'x':1},'c':{},'y':{'z':2,'w':3}}}"},
    {"[[a]]\nx = 1\n[a.b]\n[[a]]\nx = 2\n[a.b]", "{'a':[{'x':1,'b':{}},{'x':2,'b':{}}]}"},
    {"a = 1\na = 2", "line 2: this key is there twice"},
    {"[a]\n[b]\n[a]", "line 3: this table is there twice"},
    {"a = []\n[[a]]", "line 2: this table is there twice"},
    {"a = {}\n[a.b]", "line 2: this adds to a key that is defined already"},
    {"a = 1\na.b = 2", "line 2: this adds to a key that is defined already"},
    {"a = alice", "line 1: expected a value; text goes in quotes"},
    {"a = 010", "line 1: expected a value; text goes in quotes"},
    {"a = 1__0", "line 1: expected a value; text goes in quotes"},
    {"a = 0x8000000000000000", "line 1: expected a value; text goes in quotes"},
    {"a = 5,000", "line 1: expected the end of the line"},
    {"# old\ra = 1", "line 1: expected a key"},
    {"\na = \"x\nb = 1", "line 2: a string does not end; is a quote missing?"},
    {"a = \"c:\\users\"", "line 1: TOML has no such escape; a backslash is written \\\\"},
    {"a = [1 2]", "line 1: expected a comma or ]"},
    {"a: 1", "line 1: expected = after the key"},
    {"[a", "line 1: expected ] after the table's name"},
};

/* JSON comes with single quotes, to keep the table legible. */
static const char *outcome_of(struct arena *arena, struct span text) {
    struct error error;
    const struct json *json = toml_parse(arena, text, &error);
    if (!json)
        return arena_printf(arena, "%s", error.message);
    struct buf out = {0};
    json_put_tree(&(struct json_writer){.out = &out}, json);
    for (size_t i = 0; i < out.len; i++)
        out.data[i] = out.data[i] == '"' ? '\'' : out.data[i];
    return (const char *)buf_finish(&out, arena).data;
}

START_TEST(a_document_gives_its_tree_or_its_fault) {
    struct arena arena = {0};
    struct span text = span_of_text(documents[_i].toml);
    ck_assert_str_eq(outcome_of(&arena, text), documents[_i].outcome);
    for (size_t len = 0; len < text.len; len++) {
        const char *cut_short = outcome_of(&arena, arena_span(&arena, span_slice(text, 0, len)));
        ck_assert(*cut_short == '{' || span_starts_with(span_of_text(cut_short), "line "));
    }
    arena_free(&arena);
}
END_TEST

START_TEST(deep_nesting_is_refused) {
    struct arena arena = {0};
    struct buf text = {0};
    buf_put_text(&text, _i ? "a = " : "");
    for (int i = 0; i < 100000; i++)
        buf_put_text(&text, _i ? "[{a=" : "a.");
    ck_assert_str_eq(outcome_of(&arena, buf_finish(&text, &arena)), "line 1: the TOML is nested more than 512 deep");
    arena_free(&arena);
}
END_TEST

SUITE(toml) {
    tcase_add_loop_test(tests, a_document_gives_its_tree_or_its_fault, 0, COUNT_OF(documents));
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, 2);
}
