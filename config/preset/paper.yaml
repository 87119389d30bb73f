# @package _global_
download: true
