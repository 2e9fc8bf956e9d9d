/* recorder.h: the recorder's files, from contrib/cargo-test. The build defines them with `embed`. */
#pragma once

struct recorder_file {
    const char *path;
    const unsigned char *text; /* with a terminator */
};

/* Ends with a row whose path is null. */
extern const struct recorder_file recorder_files[];
