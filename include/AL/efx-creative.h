/* Programs written for Creative's SDK include this beside efx.h, which has all that they need. Made by
   `make headers`. */

#include "efx.h"
