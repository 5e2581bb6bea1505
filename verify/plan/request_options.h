/* The groups of options that verify, check and their kin share. */
#ifndef PERMGAME_VERIFY_REQUEST_OPTIONS_H
#define PERMGAME_VERIFY_REQUEST_OPTIONS_H

#include "verify/plan/request.h"

option_group plan_options(request *asked);
option_group solver_options(request *asked);
option_group limit_options(request *asked);
option_group report_options(request *asked);

#endif
