<root BTCPP_format="4">
  <BehaviorTree ID="Navigate">
    <RecoveryNode number_of_retries="3">
      <PipelineSequence>
        <RateController hz="2">
          <PlanPath goal="{goal}" path="{path}"/>
        </RateController>
        <FollowPath path="{path}"/>
      </PipelineSequence>
      <RoundRobin name="Recoveries" wrap_around="true">
        <Sleep msec="1000"/>
        <BackUp distance="2"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="PlanPath">
      <input_port name="goal" type="int"/>
      <output_port name="path" type="std::vector&lt;int&gt;"/>
    </Action>
    <Action ID="FollowPath"><input_port name="path" type="std::vector&lt;int&gt;"/></Action>
    <Action ID="BackUp"><input_port name="distance" type="int" default="1"/></Action>
  </TreeNodesModel>
</root>
