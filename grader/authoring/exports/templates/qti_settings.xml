<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description>{{ introduction }}</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ total | points }}</points_possible>
  <shuffle_answers>false</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
  <allowed_attempts>1</allowed_attempts>
  <show_correct_answers>{{ reveals | lower }}</show_correct_answers>
  <available>false</available>
</quiz>
