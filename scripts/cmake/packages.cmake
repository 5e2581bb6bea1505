# What `cpack` makes of the installed tree: a .deb and a tarball. See scripts/test-packages.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The permgame maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Checks, fuzzes and times solutions of the permutation game, and
fails a change that makes one slower. Includes a C library of solvers.")
set(CPACK_PACKAGE_FILE_NAME permgame-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS # whatever the umask is
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build|permgame-findings)/"
    "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Solutions and plug-ins are built from source. Only `fuzz` needs clang, and `compare --rev` git.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, libclang-rt-dev, git, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, valgrind, default-jdk-headless, nodejs, rustc, golang-go, ruby, sbcl")

include(CPack)
