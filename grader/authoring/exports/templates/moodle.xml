<?xml version="1.0" encoding="UTF-8"?>
{% macro text(html) %}<text>{{ html | forceescape }}</text>{% endmacro %}
<quiz>
{% for group in groups %}
<question type="category">
  {# A doubled slash is a slash within a category's name. #}
  <category><text>$course$/top/{{ title | replace("/", "//") }}/{{ group.title | replace("/", "//") }} ({{ group.points | points }} mark{{ "s" if group.points != 1 }})</text></category>
</question>
{% for name, item in group.items %}
<question type="{{ item.type }}">
  <name><text>{{ name }}</text></name>
  <questiontext format="html">{{ text(item.prompt) }}</questiontext>
  <generalfeedback format="html">{{ text(item.feedback) }}</generalfeedback>
  <defaultgrade>{{ group.points | points }}</defaultgrade>
  {% if item.type == "multichoice" %}
  <single>{{ (not item.several) | lower }}</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% elif item.type == "shortanswer" %}
  <usecase>0</usecase>
  {% elif item.type == "essay" %}
  <responseformat>editor</responseformat>
  <responsefieldlines>10</responsefieldlines>
  <graderinfo format="html">{{ text(item.rubric) }}</graderinfo>
  {% endif %}
  {% for answer, percentage, hint in item.answers %}
  <answer fraction="{{ '%.7g' | format(percentage) }}"{% if item.type == "multichoice" %} format="html"{% endif %}>
    {{ text(answer) }}
    {% if item.tolerance %}
    <tolerance>{{ item.tolerance }}</tolerance>
    {% endif %}
    <feedback format="html">{{ text(hint) }}</feedback>
  </answer>
  {% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
