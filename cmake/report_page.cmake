# Builds the report's page into a target, with Chart.js from the system's package.
function(hcclsim_embed_report_page target)
  find_file(HCCLSIM_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED
            DOC "chart.min.js of Chart.js 3, from Debian's libjs-chart.js")
  find_file(HCCLSIM_CHART_JS_LICENSE copyright PATH_SUFFIXES share/doc/libjs-chart.js REQUIRED
            DOC "The licence of Chart.js")
  set(folder ${PROJECT_SOURCE_DIR}/tools/report/html)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/page/*.js)

  macro(read_into variable)
    set(${variable} "")
    foreach(path IN ITEMS ${ARGN})
      file(READ ${path} text)
      string(APPEND ${variable} "${text}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    endforeach()
  endmacro()
  read_into(chart_library ${HCCLSIM_CHART_JS})
  read_into(chart_license ${HCCLSIM_CHART_JS_LICENSE})
  read_into(style ${folder}/page/style.css)
  read_into(script ${scripts})
  read_into(page ${folder}/page/page.html)

  string(CONFIGURE "${page}" page @ONLY)
  configure_file(${folder}/page_template.cc.in page_template.cc @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cc)
endfunction()
