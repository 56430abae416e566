# The library's dependencies. The installed package's configuration includes this file too.
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS serialization)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

set(adlda_dependencies Threads::Threads Boost::serialization fmt::fmt hwy::hwy simdjson::simdjson nlohmann_json::nlohmann_json
                       ICU::uc
                       LibArchive::LibArchive ZLIB::ZLIB csv xxhash)
