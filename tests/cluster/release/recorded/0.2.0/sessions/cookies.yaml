# Recorded from a release by tests/cluster/release/recorder.rs. Do not edit.
"ada@example.org":
  "https://nb.example.org/": "wPyoK8xgoL67NG94wfyS+RJuTceEzfvTipr0Dd1L7kSaQE5xeigRRjd+tAzZ3aQfQ9GaGkjb72zgtt+/xYhta6qDoNnUe67et6+ZIeWnmS+qUlf4IEv6b0zu+RTS7+oXKn3jn/9KN/IapcEr3paKpvDY3lrg+NZt9VTDmzqXY5RD7xw7HpRL"
  "https://physics.nb.example.org/notebook/physics/running/": "ONuZKwkKrCaXm/UgCAxkL8Fn5+g+jaOkdST1br/RiyjAUZn0pPpqkx+RBA9lDdKlbjyONv2YzDmAlVpSpVECODhn8wqB9Afev7UD3WEU29/bS3yJHCLX1uN6DGtE7Y657t7W0kWjrgQOhGDZgXuKAkcBamLKUtSw6LA26D/An8yyeXQ456AM"
"bo@example.org":
  "https://nb.example.org/": "KrK1gqV83M86kEIJPHKVJ1+6V71bl8lKWlOporoTSOLyzzPHWqlwme+T23JVvtifOp3ufdv15XrTWMlbeL45lpo9dvmpFwpyAzFg0cRmRAgs/ejGkVKr2rk06dcZAFwWlbFPA2ZT8L0d5ZZf6GrEWu439Wjo8gDAFbBVxeEJIJYW4XurGQI="
  "https://physics.nb.example.org/notebook/physics/running/": "LAggqRh0fBZRghi7Z+gsbeRvXx6pCUZ7CGkCnK0v3Ow/JbppqCrHxhwKJorO+98je1QPU2i0ppk826Mvm6qJvajfMCY8E2lVw+eVrzqiuUyoNz1Fg2FK6FgbjLqGmb6Pjx47Xj2+ljhchm3v1/mZFm2BURNAKQtS/JQLMTGr0p8iJ42UEE0="
