# What `cmake --install` lays out besides the programs. No file of it names the prefix, so the
# installed tree can be moved.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/permgame)
install(TARGETS permgame EXPORT permgame INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/permgame TYPE INCLUDE)
install(EXPORT permgame NAMESPACE permgame:: FILE permgameTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(permgameConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES scripts/cmake/permgameConfig.cmake ${PROJECT_BINARY_DIR}/permgameConfigVersion.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(scripts/cmake/permgame.pc.in permgame.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/permgame.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PERMGAME_PROGRAMS)
  install(FILES docs/permgame.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES core/cli/completion.sh RENAME permgame
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC PATTERN permgame.1 EXCLUDE)
endif()
