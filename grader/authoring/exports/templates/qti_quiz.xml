<?xml version="1.0" encoding="UTF-8"?>
{% set full_marks %}<setvar action="Set" varname="SCORE">100</setvar>{% endset %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<qtimetadata><qtimetadatafield><fieldlabel>cc_maxattempts</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield></qtimetadata>
<section ident="root_section">
{% for group in groups %}
{% set points = group.points | points %}
{% set group_ident = ident ~ "_" ~ loop.index %}
<section ident="{{ group_ident }}" title="{{ group.title }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension></selection></selection_ordering>
{% for name, item in group.items %}
<item ident="{{ group_ident }}_{{ loop.index }}" title="{{ name }}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ item.type }}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>
{{ material(item.prompt) }}
{% if item.choices %}
<response_lid ident="response1" rcardinality="{{ 'Multiple' if item.type == 'multiple_answers_question' else 'Single' }}"><render_choice>
{% for id, html, _, _ in item.choices %}
<response_label ident="{{ id }}">{{ material(html) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% elif item.dropdowns %}
{% for blank, labels in item.dropdowns.items() %}
{% set base = 100 * loop.index %}
<response_lid ident="response_{{ blank }}"><material><mattext>{{ blank }}</mattext></material><render_choice>
{% for label, _ in labels %}
<response_label ident="{{ base + loop.index }}"><material><mattext texttype="text/plain">{{ label }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% endfor %}
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib{% if item.ranges %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% if item.feedback %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% endif %}
{% for id, _, _, hint in item.choices if hint %}
<respcondition continue="Yes"><conditionvar><varequal respident="response1">{{ id }}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ id }}_fb"/></respcondition>
{% endfor %}
{% if item.type == "multiple_answers_question" %}
<respcondition continue="No"><conditionvar><and>
{% for id, _, right, _ in item.choices %}
{% if not right %}<not>{% endif %}<varequal respident="response1">{{ id }}</varequal>{% if not right %}</not>{% endif +%}
{% endfor %}
</and></conditionvar>{{ full_marks }}</respcondition>
{% elif item.type == "essay_question" %}
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
{% else %}
{% for id, _, right, _ in item.choices if right %}
<respcondition continue="No"><conditionvar><varequal respident="response1">{{ id }}</varequal></conditionvar>{{ full_marks }}</respcondition>
{% endfor %}
{% endif %}
{% if item.spellings %}
<respcondition continue="No"><conditionvar>{% for spelling in item.spellings %}<varequal respident="response1">{{ spelling }}</varequal>{% endfor %}</conditionvar>{{ full_marks }}</respcondition>
{% endif %}
{% for value, lowest, highest in item.ranges %}
<respcondition continue="No"><conditionvar><or><varequal respident="response1">{{ value }}</varequal><and><vargte respident="response1">{{ lowest }}</vargte><varlte respident="response1">{{ highest }}</varlte></and></or></conditionvar>{{ full_marks }}</respcondition>
{% endfor %}
{% for blank, labels in item.dropdowns.items() %}
{% set base = 100 * loop.index %}
{% for _, right in labels %}
{% if right %}
<respcondition><conditionvar><varequal respident="response_{{ blank }}">{{ base + loop.index }}</varequal></conditionvar><setvar action="Add" varname="SCORE">{{ 100 / item.dropdowns | length }}</setvar></respcondition>
{% endif %}
{% endfor %}
{% endfor %}
</resprocessing>
{% if item.feedback %}
<itemfeedback ident="general_fb"><flow_mat>{{ material(item.feedback) }}</flow_mat></itemfeedback>
{% endif %}
{% for id, _, _, hint in item.choices if hint %}
<itemfeedback ident="{{ id }}_fb"><flow_mat>{{ material(hint) }}</flow_mat></itemfeedback>
{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
