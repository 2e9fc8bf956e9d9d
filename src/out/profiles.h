/* profiles.h: the plainest report: one profile, or a profile of each of several calls. */
#pragma once

#include "out/report.h"

/* Its data is the name of where the calls came from. The JSON of named parts is one object, keyed by their names. */
extern const struct report_kind profiles_report;
