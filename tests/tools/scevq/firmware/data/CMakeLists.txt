cmake_minimum_required(VERSION 3.16)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_TYPE MinSizeRel)
project(firmware C CXX)

add_library(firmware ring.c filter.cpp)
target_compile_definitions(firmware PRIVATE SLOTS=4 "BOARD=\"rev b\"")
target_compile_options(firmware PRIVATE
  -mcpu=cortex-m4 -mthumb -mthumb-interwork -mfpu=fpv4-sp-d16 -mfloat-abi=hard --specs=nano.specs
  -ffunction-sections -fdata-sections -fstack-usage -fno-move-loop-invariants -Wall -Wlogical-op
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-use-cxa-atexit>)
