<!-- What a job takes from Galaxy's history, and what it calls its outputs there. -->
<macros>
    <!-- `unsanitized` keeps accents and quotes in a name. No name reaches a shell.
         The public `element_identifier` does not tell a list's element from a lone dataset. -->
    <xml name="history_file">
        <configfile name="history"><![CDATA[
#import json
#set inside = 'question.' if $varExists('question') else ''
#set datasets = {}
#for field in ('dataMatrix_in', 'sampleMetadata_in', 'variableMetadata_in', 'model', 'mapping')
    #set data = $getVar(inside + field, None)
    #if data
        #set listed = data._element_identifier is not None
        #set name = data._element_identifier or data.unsanitized.name
        #silent datasets.update({field: {'name': name, 'number': data.unsanitized.hid, 'listed': listed}})
    #end if
#end for
#echo json.dumps({'datasets': datasets, 'in_workflow': $varExists('__workflow_invocation_uuid__')})
        ]]></configfile>
    </xml>

    <!-- Each of these tokens sets a variable for the outputs' labels, and prints nothing.
         Galaxy fills a label for each job. Over a list it fills it once more, for the list of
         results. It then has only what was submitted: bare values, nested or by their paths. -->

    <token name="@SET_STUDY@"><![CDATA[#slurp
#set inside = 'question.' if 'question' in $tool.inputs else ''
#set matrix = $getVar(inside + 'dataMatrix_in', None)
#set is_job = hasattr(matrix, 'unsanitized')
#set study = $on_string
#if is_job
    #set study = '%s (data %s)' % (matrix.unsanitized.name, matrix.unsanitized.hid)
    #for field in ('variableMetadata_in', 'sampleMetadata_in', 'dataMatrix_in')
        #set study = getattr($getVar(inside + field, None), '_element_identifier', None) or study
    #end for
#end if
]]></token>
    <!-- A column from the list is a position, and the list itself knows its name. -->
    <token name="@SET_COLUMN@"><![CDATA[#slurp
#set path = inside + 'columns.response'
#set column = $getVar(path, $getVar(path.replace('.', '|'), ''))
#if not is_job
    #set column = column if isinstance(column, str) else ''
#elif $varExists(path + '_position')
    #set position = $getVar(path + '_position')
    #set column = 'column %s' % position
    #set table = $getVar(inside + 'sampleMetadata_in').unsanitized
    #for entry in position.input.get_options(None, {'sampleMetadata_in': table})
        #if entry[0].startswith('c%s: ' % position)
            #set column = entry[0].partition(': ')[2].strip('"')
        #end if
    #end for
#end if
#set for_column = ' for %s' % column if column else ''
]]></token>
    <token name="@SET_METHOD@"><![CDATA[#slurp
#set method = $getVar('selector.method', $getVar('selector|method', ''))
#set method = ' %s' % method if method else ''
]]></token>
    <token name="@SET_MODEL@"><![CDATA[#slurp
#set with_model = ''
#if is_job
    #set name = $model._element_identifier or $model.unsanitized.name
    #set with_model = ' with ' + name.replace('biosift ', '').replace(': model', '')
#end if
]]></token>
    <token name="@SET_QUESTION@"><![CDATA[#slurp
#set design = str($getVar('question.design', 'spike-in'))
#if design == 'sample-size'
    #set asked = 'sample size for an effect of %s' % $question.effect
#elif design == 'spike-in'
@SET_STUDY@@SET_COLUMN@#slurp
    #set asked = 'hidden marker%s on %s' % (for_column, study)
#else
    #set asked = 'power at %s samples' % $question.samples
#end if
]]></token>

    <token name="@ON@">@SET_STUDY@@SET_COLUMN@@SET_METHOD@${tool.name}${method}${for_column} on ${study}</token>
    <token name="@PREDICTED@">@SET_STUDY@@SET_MODEL@${tool.name} on ${study}${with_model}</token>
    <token name="@SIMULATED@">@SET_QUESTION@${tool.name} ${asked}</token>
</macros>
