// What the judge's template for C++ includes.
#include <bits/stdc++.h>

using namespace std;
